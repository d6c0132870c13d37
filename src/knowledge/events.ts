// The stored format of events. Boards and knowledge bases hold these for good, so a change that an
// older reader would misread needs a new EVENT_FORMAT.
import type { Failure } from "../failure/types.ts";

export const EVENT_FORMAT = 1;
export const OUTCOMES = ["success", "failure", "unknown"] as const;

export type Outcome = (typeof OUTCOMES)[number];
export type FixOrigin = "recorded" | "observed";

/** A failure, and the circumstances in which it was met. */
export interface Sighting {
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
}

export interface FailurePayload extends Source {
  sighting: Sighting;
}

/** A fix's first version, or with `parentId` a revision. It holds all that is needed to store either. */
export interface FixPayload extends Source {
  fixId: string;
  versionId: string;
  parentId: string | null;
  text: string;
  origin: FixOrigin;
  global: boolean;
  sighting: Sighting;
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

export type EventBody =
  | { kind: "failure"; payload: FailurePayload }
  | { kind: "fix"; payload: FixPayload }
  | { kind: "outcome"; payload: OutcomePayload };

export type KnowledgeEvent = EventBody & { id: string; format: number };
