// What callers see of the knowledge base, whether it is SQL in their own process or the daemon's API.
// Requests and answers are plain JSON, and every call is safe to repeat.

import type { QueuedEvent } from "../../coord/outbox.ts";
import type { SchemaRefusal } from "../../migrations/ledger.ts";
import type { Failure } from "../failure/types.ts";
import type { FixOrigin, FixPayload, Sighting, Source } from "./events.ts";
import type { Link } from "./linked.ts";
import type { Query } from "./search/similarity.ts";

export interface Project {
  id: string;
  name: string;
}

export interface FixVersion extends Source {
  versionId: string;
  version: number;
  text: string;
  origin: FixOrigin;
  approved: boolean;
  rejected: boolean;
  successes: number;
  failures: number;
  trust: number;
}

/** A fix at its current version. */
export interface Fix extends FixVersion, Pick<FixPayload, "authorId" | "change" | "quietUntil"> {
  id: string;
  global: boolean;
  /** The project that made it. Missing on a board's own fix until that has been pulled back. */
  projectId?: string;
  sighting: Sighting;
}

export interface Retries {
  tried: number;
  passed: number;
}

export interface KnownFailure extends Failure {
  retries: Retries;
  occurrences: number;
  firstSeen: string;
  lastSeen: string;
  fixCount: number;
}

export type Occurrence = Source & Omit<Sighting, "failure">;

export interface FailureDetail {
  failure: KnownFailure;
  /** The latest, for a fix written on a board that has not met the failure. */
  sighting: Sighting;
  /** The latest few, newest first. */
  occurrences: Occurrence[];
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
  fixes: Record<FixOrigin, number>;
  failuresWithFix: number;
  /** The latest, with percentiles of their time in milliseconds. */
  lookups: { count: number; hits: number } & Record<"p50" | "p95" | "p99", number | null>;
  savedMs: number;
  offenders: { fingerprint: string; headline: string; occurrences: number; fixes: number }[];
  outcomes: { success: number; failure: number; unknown: number };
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
}

export interface Pushed {
  /** Events up to here are dealt with. Any after it are of a newer format, and wait. */
  position: number;
  refusals: { id: string; reason: string }[];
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

export interface Knowledge {
  identify(request: object): Promise<{ id: string }>;
  /** Looks at the schema and leaves it alone. Every other call migrates it first. */
  schema(request: object): Promise<SchemaReport & { engine: string }>;
  migrate(request: object): Promise<{ applied: string[] }>;
  join(request: JoinRequest): Promise<Joined>;
  findProject(request: { name: string }): Promise<Project | null>;
  linkProject(request: { projectId: string; intoId: string }): Promise<Project>;
  push(request: { boardId: string; projectId: string; events: QueuedEvent[] }): Promise<Pushed>;
  pull(request: { boardId: string; scopeId: string; after: number; limit: number }): Promise<Pulled>;
  failure(request: { projectId: string; fingerprint: string }): Promise<FailureDetail | null>;
  failures(request: Page & { only?: string[] }): Promise<KnownFailure[]>;
  fixes(request: Page): Promise<Fix[]>;
  /** `workedIn` counts projects, for a fix that is proposed as global. */
  awaitingReview(request: Page): Promise<{ fix: Fix; workedIn: number | null }[]>;
  lookUp(request: Page & { value: string }): Promise<{ field: WholeValue; found: Found[] } | null>;
  similar(request: Page & { query: Query; onlyFixed: boolean }): Promise<Found[]>;
  setLink(request: {
    projectId: string;
    link: Link;
    linked: boolean;
    agent: string;
  }): Promise<{ changed: boolean }>;
  /** Fingerprints again one batch of what older rules have stored. */
  upgrade(request: { projectId: string }): Promise<{ upgraded: number }>;
  stats(request: { projectId: string }): Promise<Stats>;
}

export type KnowledgeMethod = keyof Knowledge;

export interface OpenKnowledge extends Knowledge {
  close(): Promise<void>;
}
