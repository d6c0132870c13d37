// Builds the event for a fix that learning has observed. The fix's id is a hash of the change, so two agents
// that make the same change produce one fix.

import { derivedId } from "../../core/hash.ts";
import type { Settings } from "../../core/settings/settings.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { FixChange } from "../../knowledge/model/change.ts";
import type { EventOrigin, FixPayload, Occurrence } from "../../knowledge/model/events.ts";
import { matchableKeys } from "../board-copy/cause-keys.ts";
import { summaryOf } from "../board-copy/fixes/summary.ts";
import { QUIET_FIX_MS } from "../limits.ts";
import { canonicalFixId } from "./record-fix.ts";

export interface ObservedChange {
  projectId: string;
  occurrence: Occurrence;
  change: FixChange;
  source: EventOrigin;
  authorId: string;
  /** True if another agent has hit the failure already. Otherwise the fix starts out quiet. */
  isNeededByOthers: boolean;
}

export function observedFix(
  { projectId, occurrence, change, source, authorId, isNeededByOthers: isWanted }: ObservedChange,
  settings: Settings,
  nowMs: number,
): FixPayload {
  const fixId = observedFixId(projectId, occurrence, change);
  return {
    ...source,
    fixId,
    versionId: derivedId(20, fixId),
    parentId: null,
    text: summaryOf(change),
    origin: "observed",
    global: false,
    sighting: occurrence,
    change: settings["learning.diffs"] ? change : { ...change, isPrivate: true },
    authorId,
    quietUntil: isWanted ? null : isoTime(nowMs + QUIET_FIX_MS),
  };
}

/**
 * The id uses the widest cause key that the fix may be matched by, so that the same change for the same cause
 * gets one id whatever the rest of the output was.
 */
export function observedFixId(projectId: string, occurrence: Occurrence, change: FixChange): string {
  const { files, commands, marks, difference, arrival } = change;
  const [key = occurrence.failure.fingerprint] = matchableKeys({ sighting: occurrence, change });
  const identity = difference
    ? [difference.added, difference.folder, difference.quoted !== undefined]
    : [files, commands, marks.toSorted(), arrival];
  return canonicalFixId(derivedId(14, projectId, key, JSON.stringify(identity)));
}
