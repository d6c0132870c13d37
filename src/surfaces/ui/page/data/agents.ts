// Helpers for naming and sorting the board's agents and worktrees.

import { groupedBy } from "../../../../core/groups.ts";
import { folderOf } from "../../../../core/text/text.ts";
import type { BoardSnapshot } from "../../server/live.ts";

export type SnapshotAgent = BoardSnapshot["agents"][number];

export const isStaleOrGone = ({ state }: SnapshotAgent): boolean => state === "stale" || state === "gone";

/**
 * Lists are sorted by name and not by recent activity, so that rows do not move while somebody reads them.
 */
export const byName = (first: string, second: string): number =>
  first.localeCompare(second, undefined, { numeric: true });

export const byFolder = (first: string, second: string): number =>
  byName(folderOf(first), folderOf(second)) || byName(first, second);

/** A worktree of this clone, or another machine, with the agents that work there. */
export interface AgentPlace {
  name: string;
  /** Tells it from every other place. */
  title: string;
  note: string | null;
  agents: SnapshotAgent[];
}

/** This clone's worktrees come first. */
export function placesOf(agents: readonly SnapshotAgent[]): AgentPlace[] {
  const worktrees = groupedBy(agents, ({ machine, worktree }) =>
    machine === null ? (worktree ?? "") : undefined,
  );
  const machines = groupedBy(agents, ({ machine }) => machine ?? undefined);
  return [
    ...[...worktrees]
      .sort(([first], [second]) => byFolder(first, second))
      .map(([path, there]) => {
        const [name, branch = null] = [folderOf(path) || "No worktree", there[0]?.branch];
        return { name, title: path, note: branch === name ? null : branch, agents: there };
      }),
    ...[...machines]
      .sort(([first], [second]) => byName(first, second))
      .map(([name, there]) => ({ name, title: `The machine ${name}`, note: "another clone", agents: there })),
  ];
}
