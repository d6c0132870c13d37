// The stored format of events. Boards and knowledge bases hold these for good, so a change that an
// older reader would misread needs a new EVENT_FORMAT.
import type { Failure } from "../fingerprint/types.ts";
import type { Change } from "./change.ts";

/** Format 2 added causes, the kinds of fix and `preexisting`. An event of format 1 is a valid one of format 2. */
export const EVENT_FORMAT = 2;
export const OUTCOMES = ["success", "failure", "unknown"] as const;

export const VERDICTS = ["approved", "rejected"] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type FixOrigin = "recorded" | "observed";

/** A failure, and the circumstances in which it was met. */
export interface Occurrence {
  failure: Failure;
  command: string | null;
  exitCode: number | null;
  platform: string;
  versions: Record<string, string>;
}

/** Who made an event, and when (ISO 8601). */
export interface Source {
  at: string;
  agent: string;
  branch: string | null;
  /** The agent's host, such as "claude". */
  host?: string;
  /** Added as the event arrives. */
  machine?: string;
}

export interface FailurePayload extends Source {
  sighting: Occurrence;
  agentId?: string;
  machineId?: string;
  /** Where an agent was waiting for a fix: whether there was one, and how long the answer took. */
  lookup?: { wasHit: boolean; ms: number };
}

/** A fix's first version, or with `parentId` a revision. It holds all that is needed to store either. */
export interface FixPayload extends Source {
  fixId: string;
  versionId: string;
  parentId: string | null;
  text: string;
  origin: FixOrigin;
  global: boolean;
  sighting: Occurrence;
  /** The agent that made the first version. */
  authorId?: string;
  change?: Change;
  /** When an observed fix expires, unless another agent meets its failure first. */
  quietUntil?: string | null;
  /** From a board's copy, for a knowledge base that has lost the votes themselves. */
  tally?: { successes: number; failures: number; at: string };
}

export interface OutcomePayload extends Source {
  fixId: string;
  versionId: string;
  agentId: string;
  episode: string;
  outcome: Outcome;
  /** The same agent's earlier vote in this episode. */
  replaces: Outcome | null;
}

export interface ReviewPayload extends Source {
  fixId: string;
  versionId: string;
  verdict: Verdict;
  /** From a board's copy, which knows neither who gave it nor whether it is the latest. */
  isCopy?: boolean;
}

/** The command was run again with nothing in between. */
export interface RetryPayload extends Source {
  fingerprint: string;
  passed: boolean;
}

/** The failure was there without its agent's change. Without keys, its test has passed since. */
export interface PreexistingPayload extends Source {
  fingerprint: string;
  /** Of those of its causes that were. */
  keys: string[];
  /** Where it fails. A transcript does not tell. */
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
