// The requests and answers of a sync, in which a board joins its project, pushes its events and pulls changed
// fixes.
import type { QueuedEvent } from "../../../coord/outbox.ts";
import type { Sender } from "./access.ts";
import type { Package } from "./cases.ts";
import type { OtherMachineOccurrence, PreexistingFailure, RetryCounts } from "./failures.ts";
import type { Fix } from "./fixes.ts";
import type { FailureLink } from "./links.ts";
import type { RetentionDays } from "./retention.ts";
import type { Tombstone } from "./tombstones.ts";

export interface Project {
  id: string;
  name: string;
}

/**
 * The change numbers of a project and of the global scope: how far a board has pulled, or how far there is to
 * pull.
 */
export interface PullCursors {
  project: number;
  global: number;
}

/** The latest changes of fixes, and the latest that was announced in the project's list of tasks. */
export interface ChangeNumbers extends PullCursors {
  tasks: number;
}

export interface JoinRequest {
  boardId: string;
  /** The project that the board has synced with so far. */
  projectId?: string;
  name: string;
  origin?: string;
  roots: string[];
  /** The folder's name of a project that has no remote. It is only shown, and places no board. */
  folder?: string;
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
  /** Whether the team keeps a list of tasks for the project. An older service does not send this. */
  hasSharedTasks?: boolean;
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
  /**
   * For the events of one verdict: the fix as the person saw it. They are then applied together or not at all,
   * and the call throws if the fix has changed.
   */
  seen?: { fixId: string; digest: string };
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
