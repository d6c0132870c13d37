// When to delete by age. A clock that has jumped ahead would make everything look old.
import { ROUTINE } from "./limits.ts";

export interface Routine {
  doneAtMs: number;
  /** When a doubtful gap since then was first seen. */
  gapSeenAtMs?: number;
}

/** "due", or what to remember until the next look. */
export function lookAtRoutine(routine: Routine | undefined, nowMs: number): Routine | "due" {
  if (!routine || nowMs < routine.doneAtMs) return { doneAtMs: nowMs };
  const { doneAtMs, gapSeenAtMs } = routine;
  const gapMs = nowMs - doneAtMs;
  if (gapMs < ROUTINE.periodMs) return { doneAtMs };
  if (gapMs <= ROUTINE.doubtfulGapMs) return "due";
  if (gapSeenAtMs === undefined || nowMs < gapSeenAtMs) return { doneAtMs, gapSeenAtMs: nowMs };
  return nowMs - gapSeenAtMs < ROUTINE.periodMs ? routine : "due";
}
