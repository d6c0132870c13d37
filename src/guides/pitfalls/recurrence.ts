// How often and how lately a pitfall has struck. All of it is derived, and none stored.
import { SECOND } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { occurrenceTimes } from "../../fixes/board-copy/failures/daily-counts.ts";
import { sameFailures } from "../../fixes/board-copy/failures/links.ts";
import type { Pitfall } from "./pitfall.ts";

export interface Weighed extends Pitfall {
  /** Its hit lines, and the failures on this board since it was written. */
  hitCount: number;
  lastHitMs: number | undefined;
  salience: number;
}

export function weigh({ board, config }: Workspace, pitfall: Pitfall, nowMs = Date.now()): Weighed {
  const fingerprints = pitfall.fingerprints.flatMap((one) => sameFailures(board, one));
  // Its file has that time only to the second.
  const met = occurrenceTimes(board, fingerprints).filter(
    (atMs) => atMs >= (pitfall.createdAtMs ?? 0) + SECOND,
  );
  const times = [...pitfall.hits.map(({ atMs }) => atMs), ...met].sort((a, b) => a - b);
  const weightAt = (atMs: number): number =>
    0.5 ** (Math.max(0, nowMs - atMs) / config.settings["pitfalls.half_life"]);
  return {
    ...pitfall,
    hitCount: times.length,
    lastHitMs: times.at(-1),
    salience: times.reduce((sum, atMs) => sum + weightAt(atMs), 0),
  };
}

export function bySalience(first: Weighed, second: Weighed): number {
  return second.salience - first.salience || (second.createdAtMs ?? 0) - (first.createdAtMs ?? 0);
}
