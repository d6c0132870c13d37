// A change as a fix. Its id comes from what was changed, so two agents who did the same have one fix.

import { derivedId } from "../base/hash.ts";
import { QUIET_FIX_MS } from "../base/limits.ts";
import { plural } from "../base/text.ts";
import { isoTime } from "../base/time/duration.ts";
import type { Settings } from "../config/settings.ts";
import type { Change } from "../knowledge/change.ts";
import type { FixPayload, Sighting, Source } from "../knowledge/events.ts";
import { canonicalFixId } from "./fixes.ts";

export interface Observation {
  projectId: string;
  sighting: Sighting;
  change: Change;
  source: Source;
  authorId: string;
  /** Another agent has met the failure already. */
  isWanted: boolean;
}

const FILES_NAMED_MAX = 5;

export function observedFix(
  { projectId, sighting, change, source, authorId, isWanted }: Observation,
  settings: Settings,
  nowMs: number,
): FixPayload {
  const { files, commands, marks } = change;
  const identity = JSON.stringify([files, commands, marks.toSorted()]);
  const fixId = canonicalFixId(derivedId(14, projectId, sighting.failure.fingerprint, identity));
  return {
    ...source,
    fixId,
    versionId: derivedId(20, fixId),
    parentId: null,
    text: summaryOf(change),
    origin: "observed",
    global: false,
    sighting,
    change: settings["learning.diffs"] ? change : { ...change, isPrivate: true },
    authorId,
    quietUntil: isWanted ? null : isoTime(nowMs + QUIET_FIX_MS),
  };
}

export function summaryOf({ files, commands, doubt }: Pick<Change, "files" | "commands" | "doubt">): string {
  const more = files.length - FILES_NAMED_MAX;
  const names = `${files.slice(0, FILES_NAMED_MAX).join(", ")}${more > 0 ? ` and ${plural(more, "more file")}` : ""}`;
  const changed = doubt === "too_large" ? `Changed too much to be one fix, in ${names}` : `Changed ${names}`;
  return [...(files.length > 0 ? [changed] : []), ...commands.map((command) => `Ran \`${command}\``)].join(
    "\n",
  );
}
