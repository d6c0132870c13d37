// `replay --keep`: copies what was learned about the caller's project from the replay's board to the real
// one. Events' ids are derived from the transcripts, so a second run adds nothing.

import type { Board } from "../../../coord/board.ts";
import { lastPosition, markSent, unsentEvents } from "../../../coord/outbox.ts";
import { derivedId } from "../../core/hash.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { countVoters } from "../../fixes/board-copy/failures/cause-counts.ts";
import { preexistingWith } from "../../fixes/board-copy/failures/preexisting.ts";
import { retriesOf } from "../../fixes/board-copy/failures/retries.ts";
import { allFixes, fixById, fixesByCause } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { BOARD_BATCH_EVENTS_MAX, QUIET_FIX_MS } from "../../fixes/limits.ts";
import { emit } from "../../fixes/recording/emit.ts";
import type { EventBody } from "../../knowledge/model/events.ts";

/**
 * Returns how many fixes are new. A failure is copied only if it has a fix, is flaky, or was found to be
 * pre-existing.
 */
export function keepLearned({ board }: Workspace, replayed: Board, progress: Progress): number {
  let added = 0;
  for (;;) {
    const batch = unsentEvents(replayed, { upTo: lastPosition(replayed), limit: BOARD_BATCH_EVENTS_MAX });
    const position = batch.at(-1)?.position;
    if (position === undefined) break;
    board.write(({ wallMs }) => {
      for (const { id, kind, payload } of batch) {
        const event = { kind, payload } as EventBody;
        if (event.kind === "failure" && !wasLearnedFrom(replayed, event.payload.sighting.failure)) continue;
        const isNewFix = event.kind === "fix" && !fixById(board, event.payload.fixId);
        const stableId =
          event.kind === "failure" ? id : derivedId(24, "replay", kind, JSON.stringify(payload));
        const isNew = emit(
          board,
          event.kind === "fix" ? quietFromNow(event, replayed, wallMs) : event,
          stableId,
        );
        added += Number(isNew && isNewFix);
      }
    });
    markSent(replayed, position, []);
    progress(`Storing fixes: ${added}`);
  }
  // The sessions that voted on each fix are counted, so that the very next session already gets a brief.
  board.write(() => {
    for (const fix of allFixes(replayed)) countVoters(board, fix);
  });
  return added;
}

function wasLearnedFrom(replayed: Board, failure: Failure): boolean {
  const isPreexisting = preexistingWith(replayed, exactKeysOf(failure)).length > 0;
  return (
    isPreexisting ||
    retriesOf(replayed, failure.fingerprint) !== undefined ||
    fixesByCause(replayed, failure).length > 0
  );
}

/**
 * An observed fix expires if no second session needs it in time. That time starts again when the fix is kept,
 * however old the transcript is.
 */
function quietFromNow({ payload }: EventBody & { kind: "fix" }, replayed: Board, nowMs: number): EventBody {
  const isQuiet = Boolean(fixById(replayed, payload.fixId)?.quietUntil);
  return { kind: "fix", payload: { ...payload, quietUntil: isQuiet ? isoTime(nowMs + QUIET_FIX_MS) : null } };
}
