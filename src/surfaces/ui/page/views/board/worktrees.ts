// Helpers for naming and sorting the agents and worktrees of the board view.
import type { BoardSnapshot } from "../../../server/live.ts";

export type SnapshotAgent = BoardSnapshot["agents"][number];

export const folderOf = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export const isStaleOrGone = ({ state }: SnapshotAgent): boolean => state === "stale" || state === "gone";

/**
 * Lists are sorted by name and not by recent activity, so that rows do not move while somebody reads them.
 */
export const byName = (first: string, second: string): number =>
  first.localeCompare(second, undefined, { numeric: true });

export const byFolder = (first: string, second: string): number =>
  byName(folderOf(first), folderOf(second)) || byName(first, second);
