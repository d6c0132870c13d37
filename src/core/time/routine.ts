// Schedules the daily deletion of old data. A clock that has jumped ahead would make everything look old, so
// after a suspiciously long gap the deletion waits one more day, in which the clock may be put right.
import { DAY } from "./duration.ts";

export const ROUTINE = { periodMs: DAY, doubtfulGapMs: 7 * DAY };

export interface CleanUpSchedule {
  doneAtMs: number;
  /** When a suspiciously long gap since `doneAtMs` was first seen. */
  gapSeenAtMs?: number;
}

/** Returns "due" if the deletion should run now, and otherwise the state to save for the next check. */
export function checkSchedule(routine: CleanUpSchedule | undefined, nowMs: number): CleanUpSchedule | "due" {
  if (!routine || nowMs < routine.doneAtMs) return { doneAtMs: nowMs };
  const { doneAtMs, gapSeenAtMs } = routine;
  const gapMs = nowMs - doneAtMs;
  if (gapMs < ROUTINE.periodMs) return { doneAtMs };
  if (gapMs <= ROUTINE.doubtfulGapMs) return "due";
  if (gapSeenAtMs === undefined || nowMs < gapSeenAtMs) return { doneAtMs, gapSeenAtMs: nowMs };
  return nowMs - gapSeenAtMs < ROUTINE.periodMs ? routine : "due";
}
