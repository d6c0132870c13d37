// The knowledge base as its callers see it, whether it runs SQL in their own process or is reached through
// the daemon or a service. The types are derived from the calls' definitions, without loading them.

import type { QueuedEvent } from "../../coord/outbox.ts";
import type { Failure } from "../fingerprint/types.ts";
import type { KNOWLEDGE_CALLS } from "./call-list.ts";
import type { CallDefinition } from "./calls/define-call.ts";
import type { Package } from "./cases/casebook.ts";
import type { FixOrigin, FixPayload, Occurrence, PreexistingPayload } from "./events.ts";
import type { Tombstone } from "./forgetting.ts";
import type { FailureLink } from "./linked.ts";
import type { StoredOccurrence } from "./model/failures.ts";
import type { StoredSource } from "./model/fixes.ts";
import type { RetentionDays, Sender } from "./upkeep.ts";

export interface Project {
  id: string;
  name: string;
}

export interface VoteCounts {
  successes: number;
  failures: number;
}

export interface FixVersion extends StoredSource, VoteCounts {
  versionId: string;
  version: number;
  text: string;
  origin: FixOrigin;
  approved: boolean;
  rejected: boolean;
  trust: number;
  /**
   * The counts of all agents' reports. They are present only if agents share a token, which has a single
   * vote.
   */
  reports?: VoteCounts;
}

/** A fix at its current version. */
export interface Fix extends FixVersion, Pick<FixPayload, "authorId" | "change" | "quietUntil"> {
  id: string;
  global: boolean;
  /** The project that made the fix. A fix made on this board lacks it until it has been pulled back. */
  projectId?: string;
  sighting: Occurrence;
  /** A newer version, which is not offered until a person approves it. */
  revision?: FixVersion;
}

export interface RetryCounts {
  tried: number;
  passed: number;
}

/**
 * The keys of a failure's causes that were there without an agent's change. `keys` is empty once its test has
 * passed.
 */
export type PreexistingFailure = Pick<PreexistingPayload, "fingerprint" | "keys" | "commit" | "at">;

export interface KnownFailure extends Failure {
  preexisting: boolean;
  retries: RetryCounts;
  occurrences: number;
  firstSeen: string;
  lastSeen: string;
  fixCount: number;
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

export interface FoundFailure extends Pick<Failure, "fingerprint" | "headline" | "signature"> {
  score: number;
  fixes: Fix[];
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

/**
 * The change numbers of a project and of the global scope: how far a board has pulled, or how far there is to
 * pull.
 */
export interface PullCursors {
  project: number;
  global: number;
}

export interface JoinRequest {
  boardId: string;
  /** The project that the board has synced with so far. */
  projectId?: string;
  name: string;
  origin?: string;
  roots: string[];
  machineId?: string;
  /** The ids of the tombstones that the board has already applied. */
  applied?: string[];
  /** The hash of the packages that the board has, from its last join. */
  packagesDigest?: string;
  /**
   * With "name" the board may join only the project of this name. With "read" the join also changes nothing.
   */
  confinedTo?: "name" | "read";
  /** The token that makes the request. Only the service sets this. */
  by?: Sender;
}

export interface JoinResponse {
  project: Project;
  /**
   * The name belongs to a repository with an unrelated history, so the board was given a separate project.
   */
  nameIsTaken: boolean;
  /** The last event that arrived from this board. */
  last: { position: number; eventId: string } | null;
  changes: PullCursors;
  links: FailureLink[];
  flaky: (RetryCounts & { fingerprint: string })[];
  /** An older service does not send this. */
  preexisting?: PreexistingFailure[];
  elsewhere: OtherMachineOccurrence[];
  /** The tombstones that the board has not applied yet. */
  tombstones: (Tombstone & { ageMs: number })[];
  /** How many tombstones the project has in all. The board sends this back with each push. */
  tombstoneCount: number;
  retention: RetentionDays;
  /** Present only if the packages differ from those that the board has. */
  packages?: { digest: string; all: Package[] };
}

export interface PushRequest {
  boardId: string;
  projectId: string;
  events: QueuedEvent[];
  sender?: Sender;
  /**
   * The project's number of tombstones when the board last applied them. If there are more now, nothing is
   * accepted.
   */
  tombstoneCount?: number;
}

export interface PushResponse {
  /**
   * The events up to this position were applied or refused. Any after it have a newer format, and must wait.
   */
  position: number;
  refusals: { id: string; reason: string }[];
  /** How many of the events had arrived before. */
  duplicates: number;
  /** Something was forgotten since the board's last join. The board must delete it before it pushes again. */
  isBehind?: boolean;
}

export interface PullResponse {
  changes: { fix: Fix; changeNumber: number }[];
  /** The board's own events up to this position are already reflected in `changes`. */
  seenPosition: number;
}

type KnowledgeCall = (typeof KNOWLEDGE_CALLS)[number];

/** A call's `run` as its callers see it, which is without the context. */
type MethodFor<Call> =
  Call extends CallDefinition<string, infer Request, infer Answer, infer Rest>
    ? (request: Request, ...rest: Rest) => Promise<Answer>
    : never;

/** One method for each call in `call-list.ts`. To read about `stats`, for example, look for `statsCall`. */
export type Knowledge = { [Call in KnowledgeCall as Call["name"]]: MethodFor<Call> };

export type KnowledgeMethod = keyof Knowledge;

export type RequestOf<Method extends KnowledgeMethod> = Parameters<Knowledge[Method]>[0];

export interface OpenKnowledge extends Knowledge {
  close(): Promise<void>;
}
