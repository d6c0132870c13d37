import type { Picture } from "../../../server/live.ts";

export type Agent = Picture["agents"][number];

export const folderOf = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export const isLapsed = ({ state }: Agent): boolean => state === "stale" || state === "gone";

/** By name and not by recency, so that nothing moves while it is read. */
export const byName = (first: string, second: string): number =>
  first.localeCompare(second, undefined, { numeric: true });

export const byFolder = (first: string, second: string): number =>
  byName(folderOf(first), folderOf(second)) || byName(first, second);
