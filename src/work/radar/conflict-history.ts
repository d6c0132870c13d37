// Adds to the board's history the conflicts that a scan has found for the first time, or no longer finds.
import { basename } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { addToHistory } from "../../../coord/history.ts";
import { BOARD_SENDER } from "../../../coord/mail.ts";
import { type Conflict, type ConflictSide, conflictKey, isOwnWork } from "./conflict.ts";
import { CONFLICTS_NAMED_MAX } from "./limits.ts";

export function recordConflictChanges(
  board: Board,
  before: readonly Conflict[],
  after: readonly Conflict[],
  atMs: number,
): void {
  const changes = [
    ["conflict_gone", without(before, after)],
    ["conflict", without(after, before)],
  ] as const;
  for (const [kind, conflicts] of changes) {
    for (const { between, paths } of byPair(conflicts)) {
      const named = { paths: paths.slice(0, CONFLICTS_NAMED_MAX), files: paths.length };
      addToHistory(board, { kind, agent: BOARD_SENDER, atMs, between, ...named });
    }
  }
}

function without(conflicts: readonly Conflict[], others: readonly Conflict[]): Conflict[] {
  const keys = new Set(others.filter(isOwnWork).map(conflictKey));
  return conflicts.filter((conflict) => isOwnWork(conflict) && !keys.has(conflictKey(conflict)));
}

/** Two worktrees may conflict in hundreds of files at once, and that is still only one event. */
function byPair(conflicts: readonly Conflict[]): Iterable<{ between: string[]; paths: string[] }> {
  const pairs = new Map<string, { between: string[]; paths: string[] }>();
  for (const { sides, path } of conflicts) {
    const key = JSON.stringify(sides);
    const pair = pairs.get(key) ?? { between: sides.map(nameOf), paths: [] };
    pair.paths.push(path);
    pairs.set(key, pair);
  }
  return pairs.values();
}

const nameOf = ({ branch, worktree }: ConflictSide): string => branch ?? basename(worktree ?? "");
