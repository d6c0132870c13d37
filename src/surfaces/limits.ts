import { MIB } from "../core/limits.ts";
import { MINUTE, SECOND } from "../core/time/duration.ts";

/** The defaults and bounds of `waysign serve`. */
export const SERVICE = {
  port: 7433,
  operationBytes: 4 * MIB,
  syncBytes: 32 * MIB,
  requestsPerMinute: 1200,
  refusedLoginsPerMinute: 30,
  receiveMs: MINUTE,
  shutdownMs: 10 * SECOND,
};

/**
 * For `status --watch` and the page. They refresh every `tickMs`, since ages change with time alone, and at
 * most every `pauseMs`, since a busy board changes faster than anybody reads.
 */
export const WATCH = { tickMs: SECOND, pauseMs: 100 };
