// The form in which a failure leaves waysign, in `--json`, MCP and the web UI.
import { isoTime } from "../core/time/duration.ts";
import type { Failure } from "../fingerprint/types.ts";
import type { FixCount, KnownFailure, RetryCounts } from "../knowledge/model/failures.ts";
import type { BoardFailure } from "./board-copy/failures/failures.ts";

export interface FailureRow
  extends Pick<Failure, "fingerprint" | "headline" | "category" | "tool" | "code" | "transient"> {
  flaky: boolean;
  /** True if it happened without an agent's own changes, and its test has not passed since. */
  preexisting: boolean;
  /** How often it was rerun with nothing changed, and how often that passed. */
  retries: RetryCounts;
  occurrences: number;
  /** How many fixes agents are offered for it. */
  fix_count: number;
  /** All of its fixes, offered or not, counted by kind and state. */
  fix_counts: (Omit<FixCount, "isByCause"> & { by_cause: boolean })[];
  first_seen: string;
  last_seen: string;
}

export function failureRow(failure: KnownFailure): FailureRow {
  const { fingerprint, headline, category, tool, code, transient, retries, fixCounts = [] } = failure;
  return {
    fingerprint,
    headline,
    category,
    tool,
    code,
    transient,
    flaky: retries.passed > 0,
    preexisting: failure.preexisting,
    retries,
    occurrences: failure.occurrences,
    fix_count: failure.fixCount,
    fix_counts: fixCounts.map(({ isByCause, ...counted }) => ({ ...counted, by_cause: isByCause })),
    first_seen: failure.firstSeen,
    last_seen: failure.lastSeen,
  };
}

/** Describes a failure that only this board knows. The board counts no occurrences. */
export function knownOnBoard({ sighting: { failure }, seenAtMs }: BoardFailure): KnownFailure {
  return {
    ...failure,
    firstSeen: isoTime(seenAtMs),
    lastSeen: isoTime(seenAtMs),
    preexisting: false,
    retries: { tried: 0, passed: 0 },
    occurrences: 0,
    fixCount: 0,
  };
}
