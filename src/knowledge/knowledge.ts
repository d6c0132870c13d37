// What callers see of the knowledge base, whether it is SQL in their own process or an API.
// Requests and answers are plain JSON, and every call is safe to repeat.

import type { QueuedEvent } from "../../coord/outbox.ts";
import type { Failure } from "../fingerprint/types.ts";
import type { KNOWLEDGE_CALLS } from "./call-list.ts";
import type { CallDefinition } from "./calls/define-call.ts";
import type { Package } from "./cases/casebook.ts";
import type { FixOrigin, FixPayload, Occurrence, PreexistingPayload } from "./events.ts";
import type { Tombstone } from "./forgetting.ts";
import type { Link } from "./linked.ts";
import type { StoredOccurrence } from "./model/failures.ts";
import type { StoredSource } from "./model/fixes.ts";
import type { RetentionDays, Sender } from "./upkeep.ts";

export interface Project {
  id: string;
  name: string;
}

export interface Votes {
  successes: number;
  failures: number;
}

export interface FixVersion extends StoredSource, Votes {
  versionId: string;
  version: number;
  text: string;
  origin: FixOrigin;
  approved: boolean;
  rejected: boolean;
  trust: number;
  /** Every agent's outcome, where that differs from the votes because agents share a token. */
  reports?: Votes;
}

/** A fix at its current version. */
export interface Fix extends FixVersion, Pick<FixPayload, "authorId" | "change" | "quietUntil"> {
  id: string;
  global: boolean;
  /** The project that made it. Missing on a board's own fix until that has been pulled back. */
  projectId?: string;
  sighting: Occurrence;
  /** A newer version, which is not offered until a person approves it. */
  revision?: FixVersion;
}

export interface Retries {
  tried: number;
  passed: number;
}

/** The causes of a failure that were there without an agent's change. None once its test has passed. */
export type Preexisting = Pick<PreexistingPayload, "fingerprint" | "keys" | "commit" | "at">;

export interface KnownFailure extends Failure {
  preexisting: boolean;
  retries: Retries;
  occurrences: number;
  firstSeen: string;
  lastSeen: string;
  fixCount: number;
}

export interface FailureDetail {
  failure: KnownFailure;
  /** The latest, for a fix written on a board that has not met the failure. */
  sighting: Occurrence;
  /** The latest few, newest first. */
  occurrences: StoredOccurrence[];
  /** `earlier` has all other versions but the revision that waits, newest first. */
  fixes: { fix: Fix; earlier: FixVersion[] }[];
  /** The fingerprints that count as this failure too. Their occurrences and fixes are among its own. */
  linked: string[];
  /** Where newer rules have taken fixes that were made for the fingerprint asked for. */
  splitInto: string[];
}

export type WholeValue = "fingerprint" | "code" | "message" | "command" | "tool";

export interface Found extends Pick<Failure, "fingerprint" | "headline" | "signature"> {
  score: number;
  fixes: Fix[];
}

/** Another machine's latest meeting with a failure. An age, since the two clocks may differ. */
export interface Elsewhere {
  fingerprint: string;
  machine: string;
  agent: string;
  ageMs: number;
}

/** How far a board has pulled, or how far there is to pull. */
export interface Cursors {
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
  /** The tombstones that the board has applied. */
  applied?: string[];
  /** Of the packages that it has. */
  packagesDigest?: string;
  /** It keeps to the project of this name, and with "read" it changes nothing. */
  confinedTo?: "name" | "read";
  /** Set by a service. */
  by?: Sender;
}

export interface Joined {
  project: Project;
  /** The name belongs to an unrelated history, so the board has a project of its own. */
  nameIsTaken: boolean;
  /** The last event that arrived from this board. */
  last: { position: number; eventId: string } | null;
  changes: Cursors;
  links: Link[];
  flaky: (Retries & { fingerprint: string })[];
  /** Missing in the answer of a service that has yet to be upgraded. */
  preexisting?: Preexisting[];
  elsewhere: Elsewhere[];
  /** Those that the board has yet to apply. */
  tombstones: (Tombstone & { ageMs: number })[];
  /** All that the project has. */
  tombstoneCount: number;
  retention: RetentionDays;
  /** Only where they differ from the board's. */
  packages?: { digest: string; all: Package[] };
}

export interface PushRequest {
  boardId: string;
  projectId: string;
  events: QueuedEvent[];
  sender?: Sender;
  /** As it was when the board last erased by them. */
  tombstoneCount?: number;
}

export interface Pushed {
  /** Events up to here are dealt with. Any after it are of a newer format, and wait. */
  position: number;
  refusals: { id: string; reason: string }[];
  /** How many of them had arrived before. */
  duplicates: number;
  /** Something was forgotten meanwhile. The board must erase that before it sends more. */
  isBehind?: boolean;
}

export interface Pulled {
  changes: { fix: Fix; changeNumber: number }[];
  /** The board's events up to here are counted in `changes`. */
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
