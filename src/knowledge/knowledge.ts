// What callers see of the knowledge base, whether it is SQL in their own process or an API.
// Requests and answers are plain JSON, and every call is safe to repeat.

import type { QueuedEvent } from "../../coord/outbox.ts";
import type { SchemaRefusal } from "../../migrations/ledger.ts";
import type { Failure } from "../fingerprint/types.ts";
import type { Casebook, Package } from "./cases/casebook.ts";
import type { FixKind } from "./change.ts";
import type { FixOrigin, FixPayload, Occurrence, PreexistingPayload, Source } from "./events.ts";
import type { Tombstone } from "./forgetting.ts";
import type { LibraryIndex } from "./library/library-index.ts";
import type { Link } from "./linked.ts";
import type { Query } from "./search/similarity.ts";
import type { Access } from "./team/access.ts";
import type { Actor, RetentionDays, Sender, Upkeep } from "./upkeep.ts";

export interface Project {
  id: string;
  name: string;
}

export interface Votes {
  successes: number;
  failures: number;
}

/** A source as the knowledge base has stored it. Its sender chose every name but the token's. */
export interface ProvenSource extends Source {
  token?: string;
}

export interface FixVersion extends ProvenSource, Votes {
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

export type StoredOccurrence = Source & Omit<Occurrence, "failure"> & { token?: string | null };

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

export interface Stats {
  failures: number;
  occurrences: number;
  repeats: number;
  flaky: number;
  preexisting: number;
  fixes: Record<FixOrigin, number>;
  kinds: Record<FixKind, number>;
  failuresWithFix: number;
  /** The latest, with percentiles of their time in milliseconds. */
  lookups: { count: number; hits: number } & Record<"p50" | "p95" | "p99", number | null>;
  savedMs: number;
  offenders: { fingerprint: string; headline: string; occurrences: number; fixes: number }[];
  outcomes: { success: number; failure: number; unknown: number };
}

export interface DayCounts {
  /** Which of the days asked for, from 0. */
  index: number;
  occurrences: number;
  lookups: number;
  hits: number;
  p50: number | null;
  p95: number | null;
}

export interface Unfixed extends Pick<KnownFailure, "fingerprint" | "headline" | "occurrences" | "lastSeen"> {
  machines: number;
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

export interface SchemaReport {
  version: number;
  knownVersion: number;
  pending: string[];
  refusal?: SchemaRefusal;
}

export interface Page {
  projectId: string;
  limit: number;
}

export interface Knowledge extends Upkeep, LibraryIndex, Casebook {
  /** A service adds what the caller's token may do. */
  identify(request: object): Promise<{ id: string; access?: Access }>;
  /** Looks at the schema and leaves it alone. Every other call migrates it first. */
  schema(request: object): Promise<SchemaReport & { engine: string }>;
  migrate(request: object): Promise<{ applied: string[] }>;
  join(request: JoinRequest): Promise<Joined>;
  findProject(request: { name: string }): Promise<Project | null>;
  linkProject(request: { projectId: string; intoId: string; actor: Actor }): Promise<Project>;
  push(request: PushRequest): Promise<Pushed>;
  pull(request: { boardId: string; scopeId: string; after: number; limit: number }): Promise<Pulled>;
  /** The fixes that have these ids, fingerprints or cause keys, for a caller that keeps no copy. */
  copy(request: {
    projectId: string;
    keys: string[];
  }): Promise<Pick<Pulled, "changes"> & Pick<Joined, "links" | "flaky" | "preexisting">>;
  elsewhere(request: { projectId: string; machineId: string; fingerprint?: string }): Promise<Elsewhere[]>;
  /** The most repeated first. */
  unfixed(request: Page): Promise<Unfixed[]>;
  failure(request: { projectId: string; fingerprint: string }): Promise<FailureDetail | null>;
  failures(request: Page & { offset?: number; only?: string[] }): Promise<KnownFailure[]>;
  fixes(request: Page & { offset?: number }): Promise<Fix[]>;
  /** `workedIn` counts projects, for a fix that is proposed as global. */
  awaitingReview(request: Page): Promise<{ fix: Fix; workedIn: number | null }[]>;
  lookUp(request: Page & { value: string }): Promise<{ field: WholeValue; found: Found[] } | null>;
  similar(request: Page & { query: Query; onlyFixed: boolean }): Promise<Found[]>;
  setLink(request: {
    projectId: string;
    link: Link;
    linked: boolean;
    actor: Actor;
  }): Promise<{ changed: boolean }>;
  /** Fingerprints again one batch of what older rules have stored. */
  upgrade(request: { projectId: string }): Promise<{ upgraded: number }>;
  stats(request: { projectId: string }): Promise<Stats>;
  /** Of the project, or of one failure with those linked to it. Days without an occurrence are left out. */
  trend(request: { projectId: string; dayStarts: string[]; fingerprint?: string }): Promise<DayCounts[]>;
}

export type KnowledgeMethod = keyof Knowledge;

export type RequestOf<Method extends KnowledgeMethod> = Parameters<Knowledge[Method]>[0];

export interface OpenKnowledge extends Knowledge {
  close(): Promise<void>;
}
