// Failures and their occurrences, as the knowledge base returns them.
import type { Typo } from "../../core/search/typos.ts";
import type { Failure } from "../../fingerprint/types.ts";
import type { FixKind } from "./change.ts";
import type { EventOrigin, Occurrence, PreexistingPayload } from "./events.ts";
import { type Fix, type FixState, type FixVersion, STATES_IN_USE } from "./fixes.ts";

export type StoredOccurrence = EventOrigin & Omit<Occurrence, "failure"> & { token?: string | null };

export interface RetryCounts {
  tried: number;
  passed: number;
}

/**
 * The keys of a failure's causes that were there without an agent's change. `keys` is empty once its test has
 * passed.
 */
export type PreexistingFailure = Pick<PreexistingPayload, "fingerprint" | "keys" | "commit" | "at">;

/** How many of a failure's fixes have this kind and state. */
export interface FixCount {
  kind: FixKind;
  state: FixState;
  /** They were made for other failures that have one of this one's causes. */
  isByCause: boolean;
  count: number;
}

export const countInUse = (counts: readonly Pick<FixCount, "state" | "count">[]): number =>
  counts.reduce((sum, { state, count }) => (STATES_IN_USE.includes(state) ? sum + count : sum), 0);

export const FAILURE_FILTERS = ["unfixed", "fixed", "flagged", "preexisting", "flaky"] as const;
export const FAILURE_ORDERS = ["latest", "repeats"] as const;

export interface KnownFailure extends Failure {
  preexisting: boolean;
  retries: RetryCounts;
  occurrences: number;
  firstSeen: string;
  lastSeen: string;
  /** How many of its fixes agents are offered. */
  fixCount: number;
  /** All of its fixes. A failure that is known only through a global fix lacks this. */
  fixCounts?: FixCount[];
}

export interface FailureDetail {
  failure: KnownFailure;
  /** The latest occurrence. A board that has never hit the failure needs it to record a fix. */
  sighting: Occurrence;
  /** The latest few occurrences, newest first. */
  occurrences: StoredOccurrence[];
  /** `earlier` lists a fix's other versions, newest first, except for a revision that waits for approval. */
  fixes: { fix: Fix; earlier: FixVersion[] }[];
  /**
   * The fingerprints that a person has linked to this one. Their occurrences and fixes are included above.
   */
  linked: string[];
  /** The fingerprints to which newer rules have moved fixes that were made for the one asked for. */
  splitInto: string[];
}

export type ExactMatchField = "fingerprint" | "code" | "message" | "command" | "tool";

export interface FailureMarks {
  preexisting: boolean;
  /** It has passed on a plain retry. */
  flaky: boolean;
}

export interface FoundFailure extends Pick<Failure, "fingerprint" | "headline" | "signature"> {
  score: number;
  fixes: Fix[];
  /** The words of a search that this failure has only in another spelling. */
  typos?: Typo[];
  /** Absent if it comes from the board's copy, from an older service, or only from a global fix. */
  marks?: FailureMarks;
}

/** The failures in which one whole field equals what was searched for. */
export interface ExactMatches {
  field: ExactMatchField;
  found: FoundFailure[];
}

/**
 * The latest time that another machine hit a failure. It gives an age and not a time, because the machines'
 * clocks may differ.
 */
export interface OtherMachineOccurrence {
  fingerprint: string;
  machine: string;
  agent: string;
  ageMs: number;
}

export const fingerprintsOf = (rows: readonly { fingerprint: string }[]): string[] => [
  ...new Set(rows.map(({ fingerprint }) => fingerprint)),
];
