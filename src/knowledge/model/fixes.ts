// Fixes and their versions, as the knowledge base returns them and the board's copy keeps them.
import type { EventOrigin, FixOrigin, FixPayload, Occurrence } from "./events.ts";

/**
 * An event's origin as the knowledge base stores it. The service adds `token`, which is the only name that
 * the sender cannot choose.
 */
export interface StoredSource extends EventOrigin {
  token?: string;
}

/**
 * docs/learning.md explains each state. A `quiet` fix is one that no other agent has needed yet: it is
 * offered to all but its author, and `review` does not list it. Only a revision can be `waiting`.
 */
export type FixState = "offered" | "quiet" | "rejected" | "failing" | "flagged" | "expired" | "waiting";

/** A failure counts as having a fix only if one of its fixes is in such a state. */
export const STATES_IN_USE: readonly FixState[] = ["offered", "quiet"];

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
