import { basename } from "node:path";
import { table } from "../../core/terminal/layout.ts";
import type { ConflictView } from "./views.ts";

const QUIET_BECAUSE = {
  lock_file: "lock file",
  generated: "generated",
  filtered: "filtered",
  merged: "merged",
  no_agent: "no live agent",
};

/** Names each side of a conflict by its agents, who must sort it out, or by its folder if it has none. */
export function sideNames({ worktrees, branches, agents, default_branch }: ConflictView): string[] {
  return worktrees.map((worktree, side) =>
    default_branch && side === 1
      ? `branch ${branches[side]}`
      : agents[side]?.join(", ") || basename(worktree),
  );
}

export function renderConflicts(conflicts: readonly ConflictView[]): string {
  if (conflicts.length === 0) return "No conflicts.";
  const columns = [
    ...["FILE", "BETWEEN", "AND"].map((title) => ({ title, shrinks: true, isName: true })),
    { title: "" },
  ];
  const rows = conflicts
    .toSorted((a, b) => Number(a.quiet !== null) - Number(b.quiet !== null))
    .map((conflict) => [
      conflict.path,
      ...sideNames(conflict),
      { text: conflict.quiet ? QUIET_BECAUSE[conflict.quiet] : "", colour: "dim" as const },
    ]);
  return table(columns, rows);
}
