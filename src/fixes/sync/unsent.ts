// A board whose token only reads keeps its failures, fixes and votes to itself. This adds them to what the
// knowledge base says of a failure, so that `show` has the caller's own writes all the same.
import type { Board } from "../../../coord/board.ts";
import { eventsAfter } from "../../../coord/outbox.ts";
import type { FixEvent } from "../../knowledge/model/events.ts";
import type { FailureDetail } from "../../knowledge/model/failures.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { failureOnBoard } from "../board-copy/failures/failures.ts";
import { fixById, fixesFor } from "../board-copy/fixes/fix-copy.ts";
import { knownOnBoard } from "../failure-view.ts";

/** The ids of the fixes that have a version or a vote which the board has not sent. */
export function unsentFixIds(board: Board): Set<string> {
  const unsent = eventsAfter(board, syncState.read(board)?.sentPosition ?? 0, ["fix", "outcome"]);
  return new Set((unsent as unknown as FixEvent[]).map(({ payload }) => payload.fixId));
}

/** For a failure that the board has recorded, and may not have been able to send. */
export function detailOnBoard(board: Board, fingerprint: string): FailureDetail | undefined {
  const found = failureOnBoard(board, fingerprint);
  if (!found?.recorded) return undefined;
  const failure = { ...knownOnBoard(found), occurrences: 1 };
  return { failure, sighting: found.sighting, occurrences: [], fixes: [], linked: [], splitInto: [] };
}

/** Takes the `unsent` fixes from the board's copy, which is what this board's agents are offered. */
export function withUnsent(
  board: Board,
  { failure, fixes }: FailureDetail,
  unsent: ReadonlySet<string>,
): FailureDetail["fixes"] {
  if (unsent.size === 0) return fixes;
  const updated = fixes.map(({ fix: stored, earlier }) => {
    const fix = (unsent.has(stored.id) && fixById(board, stored.id)) || stored;
    return { fix, earlier: fix.versionId === stored.versionId ? earlier : [stored, ...earlier] };
  });
  const added = fixesFor(board, failure.fingerprint).filter(
    ({ id }) => unsent.has(id) && !fixes.some(({ fix }) => fix.id === id),
  );
  return [...updated, ...added.map((fix) => ({ fix, earlier: [] }))];
}
