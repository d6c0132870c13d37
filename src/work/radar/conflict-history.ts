// Adds to the board's history the conflicts that a scan has found for the first time, or no longer finds.

import { basename } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { addToHistory } from "../../../coord/history.ts";
import { BOARD_SENDER } from "../../../coord/mail.ts";
import { groupedBy } from "../../core/groups.ts";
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
function byPair(conflicts: readonly Conflict[]): { between: string[]; paths: string[] }[] {
  return [...groupedBy(conflicts, ({ sides }) => JSON.stringify(sides)).values()].map((group) => ({
    between: group[0]?.sides.map(nameOf) ?? [],
    paths: group.map(({ path }) => path),
  }));
}

const nameOf = ({ branch, worktree }: ConflictSide): string => branch ?? basename(worktree ?? "");
