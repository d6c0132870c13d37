// The failures that a person has muted with `waysign mute`. Agents get no notice about them.
import type { Board } from "../../../coord/board.ts";
import { keysOf } from "../../fingerprint/causes/keys.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { failureOnBoard } from "./failures/failures.ts";
import { sameFailures } from "./failures/links.ts";
import { applyPresentRules } from "./failures/refingerprint.ts";
import { fixesFor } from "./fixes/fix-copy.ts";

export function setMuted(board: Board, fingerprint: string, isOn: boolean): void {
  // The caller may give a fingerprint from older rules. The mute is stored under the failure's present one.
  const present = failureOnBoard(board, fingerprint)?.sighting.failure.fingerprint ?? fingerprint;
  board.run(
    isOn ? "INSERT OR IGNORE INTO muted VALUES (?)" : "DELETE FROM muted WHERE fingerprint = ?",
    present,
  );
}

export function mutedFailures(board: Board): string[] {
  applyPresentRules(board);
  const sql = "SELECT fingerprint FROM muted ORDER BY fingerprint";
  return board.all<{ fingerprint: string }>(sql).map(({ fingerprint }) => fingerprint);
}

/**
 * A mute also covers failures that are linked to the muted one, and failures whose causes all belong to muted
 * ones.
 */
export function isMuted(
  board: Board,
  { fingerprint, causes = [] }: Pick<Failure, "fingerprint" | "causes">,
): boolean {
  const muted = mutedFailures(board);
  if (muted.length === 0) return false;
  if (sameFailures(board, fingerprint).some((same) => muted.includes(same))) return true;
  const keys = mutedKeys(board);
  return causes.length > 0 && causes.every(({ key }) => keys.includes(key));
}

export function mutedKeys(board: Board): string[] {
  return mutedFailures(board).flatMap((fingerprint) => keysOf(knownFailure(board, fingerprint)?.causes));
}

/** A failure as it was seen on this board, or as it came with a fix. */
export function knownFailure(board: Board, fingerprint: string): Failure | undefined {
  return (failureOnBoard(board, fingerprint) ?? fixesFor(board, fingerprint)[0])?.sighting.failure;
}
