// The JSON form of a pitfall in the results of operations.
import { isoTime } from "../../../core/time/duration.ts";
import type { PitfallWithHits } from "../recurrence.ts";

const timeOrNull = (atMs: number | undefined): string | null => (atMs === undefined ? null : isoTime(atMs));

export function pitfallRow({
  id,
  path,
  title,
  tier,
  status,
  hitCount,
  lastHitMs,
  salience,
}: PitfallWithHits) {
  return {
    id,
    path,
    title,
    tier,
    status,
    hits: hitCount,
    last_hit: timeOrNull(lastHitMs),
    salience: Number(salience.toFixed(2)),
  };
}

export function pitfallView(pitfall: PitfallWithHits) {
  return {
    ...pitfallRow(pitfall),
    created_at: timeOrNull(pitfall.createdAtMs),
    verified_at: timeOrNull(pitfall.verifiedAtMs),
    affects_versions: Object.fromEntries(pitfall.affects),
    fixed_in: Object.fromEntries(pitfall.fixedIn),
    ...pitfall.sections,
    notes: pitfall.notes,
    fingerprints: pitfall.fingerprints,
    hit_lines: pitfall.hits.map(({ atMs, text }) => ({ at: isoTime(atMs), text })),
  };
}
export type PitfallView = ReturnType<typeof pitfallView>;
