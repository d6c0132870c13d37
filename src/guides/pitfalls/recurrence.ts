// Works out how often and how recently a pitfall was hit, from its file's hit lines and the board's
// occurrences. The results are never stored.
import { SECOND } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { occurrenceTimes } from "../../fixes/board-copy/failures/daily-counts.ts";
import { sameFailures } from "../../fixes/board-copy/failures/links.ts";
import type { Pitfall } from "./pitfall.ts";

export interface PitfallWithHits extends Pitfall {
  /** The file's hit lines, plus this board's occurrences of its failure since the pitfall was created. */
  hitCount: number;
  lastHitMs: number | undefined;
  /** The sum of the hits, each halved for every `pitfalls.half_life` of its age. */
  salience: number;
}

export function countHits(
  { board, config }: Workspace,
  pitfall: Pitfall,
  nowMs = Date.now(),
): PitfallWithHits {
  const fingerprints = pitfall.fingerprints.flatMap((one) => sameFailures(board, one));
  // The file records its creation only to the second, so an occurrence in that second may predate it.
  const occurrences = occurrenceTimes(board, fingerprints).filter(
    (atMs) => atMs >= (pitfall.createdAtMs ?? 0) + SECOND,
  );
  const times = [...pitfall.hits.map(({ atMs }) => atMs), ...occurrences].sort((a, b) => a - b);
  const weightAt = (atMs: number): number =>
    0.5 ** (Math.max(0, nowMs - atMs) / config.settings["pitfalls.half_life"]);
  return {
    ...pitfall,
    hitCount: times.length,
    lastHitMs: times.at(-1),
    salience: times.reduce((sum, atMs) => sum + weightAt(atMs), 0),
  };
}

export function bySalience(first: PitfallWithHits, second: PitfallWithHits): number {
  return second.salience - first.salience || (second.createdAtMs ?? 0) - (first.createdAtMs ?? 0);
}
