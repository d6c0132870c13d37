// The stored format of events. Boards and knowledge bases keep events indefinitely, so a change that an older
// waysign would misread needs a new EVENT_FORMAT. In stored JSON an `Occurrence` is under the key `sighting`.
import type { Failure } from "../../fingerprint/types.ts";
import type { FixChange } from "./change.ts";

/**
 * Format 2 added causes, the kinds of fix and `preexisting`. Every event of format 1 is also valid as format
 * 2.
 */
export const EVENT_FORMAT = 2;
export const OUTCOMES = ["success", "failure", "unknown"] as const;

export const VERDICTS = ["approved", "rejected"] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type FixOrigin = "recorded" | "observed";

/** One time that a failure happened, with its command and environment. */
export interface Occurrence {
  failure: Failure;
  command: string | null;
  exitCode: number | null;
  platform: string;
  versions: Record<string, string>;
}

/** Who made an event, and when (ISO 8601). */
export interface EventOrigin {
  at: string;
  agent: string;
  branch: string | null;
  /** The agent's host, such as "claude". */
  host?: string;
  /** The knowledge base adds this when the event arrives. */
  machine?: string;
}

export interface FailurePayload extends EventOrigin {
  sighting: Occurrence;
  agentId?: string;
  machineId?: string;
  /** Present if an agent was waiting for a fix: whether one was found, and how long the lookup took. */
  lookup?: { wasHit: boolean; ms: number };
}

/**
 * A fix's first version, or with `parentId` a revision. Either holds everything that is needed to create the
 * fix.
 */
export interface FixPayload extends EventOrigin {
  fixId: string;
  versionId: string;
  parentId: string | null;
  text: string;
  origin: FixOrigin;
  global: boolean;
  sighting: Occurrence;
  /** The agent that made the first version. */
  authorId?: string;
  change?: FixChange;
  /**
   * When an observed fix expires, unless another agent hits its failure first. Until then the fix is "quiet".
   */
  quietUntil?: string | null;
  /**
   * The vote counts from a board's copy. A board sends them to refill a knowledge base that has lost the
   * votes.
   */
  tally?: { successes: number; failures: number; at: string };
}

export interface OutcomePayload extends EventOrigin {
  fixId: string;
  versionId: string;
  agentId: string;
  episode: string;
  outcome: Outcome;
  /** The same agent's earlier vote in this episode. */
  replaces: Outcome | null;
}

export interface ReviewPayload extends EventOrigin {
  fixId: string;
  versionId: string;
  verdict: Verdict;
  /**
   * The verdict is resent from a board's copy, which knows neither who gave it nor whether it is still the
   * latest. So it never replaces a stored verdict.
   */
  isCopy?: boolean;
}

/** A failed command was run again with nothing changed in between. If it passed, the failure is flaky. */
export interface RetryPayload extends EventOrigin {
  fingerprint: string;
  passed: boolean;
}

/**
 * The failure also happens without the agent's change. An event with no `keys` means that its test has passed
 * since.
 */
export interface PreexistingPayload extends EventOrigin {
  fingerprint: string;
  /** The keys of those causes that were there without the change. */
  keys: string[];
  /** The commit at which it fails. An event imported from a transcript lacks it. */
  commit?: string;
}

export type EventBody =
  | { kind: "preexisting"; payload: PreexistingPayload }
  | { kind: "failure"; payload: FailurePayload }
  | { kind: "fix"; payload: FixPayload }
  | { kind: "outcome"; payload: OutcomePayload }
  | { kind: "review"; payload: ReviewPayload }
  | { kind: "retry"; payload: RetryPayload };

export type FixEvent = Extract<EventBody, { payload: { fixId: string } }>;

export type KnowledgeEvent = EventBody & { id: string; format: number };
