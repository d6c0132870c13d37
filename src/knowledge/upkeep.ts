import type { BackupRecord } from "./backup/store/records.ts";
import type { ForgetSelection } from "./forgetting.ts";
import type { Access } from "./team/access.ts";

/**
 * Where a request comes from. The service sets `token`, `isRestricted` and `isLimited`, whatever its client
 * claims.
 */
export interface Sender {
  machine?: string;
  machineId?: string;
  token?: string;
  /**
   * The token lacks admin access, so it may not do what is reserved for a person, such as approving a fix.
   */
  isRestricted?: boolean;
  /** The token is limited to some projects. */
  isLimited?: boolean;
}

export interface Actor extends Sender {
  agent: string;
}

export type AuditAction =
  | "approved"
  | "rejected"
  | "held"
  | "revised"
  | "promoted"
  | "linked"
  | "unlinked"
  | "merged"
  | "named"
  | "forgot"
  | "pruned"
  | "restored"
  | "set_package"
  | "set_retention"
  | "created_token"
  | "revoked_token";

export interface AuditEntry {
  at: string;
  agent: string;
  machine: string | null;
  token: string | null;
  action: AuditAction;
  subject: string;
  /** Null for an action on the whole knowledge base. */
  project: string | null;
}

export interface Token {
  name: string;
  access: Access;
  /** Project names or globs. An empty list means all projects. */
  projects: string[];
  namespaces: string[];
  createdAt: string;
  revokedAt: string | null;
}

/** How many days the knowledge base keeps each kind of data. */
export interface RetentionDays {
  /** For each occurrence's own output, command and branch. The occurrence still counts afterwards. */
  samples: number;
  /** For a failure that has no fix, counted from when it was last seen. */
  failures: number;
  audit: number;
}

export interface RecordCounts {
  failures: number;
  occurrences: number;
  fixes: number;
}

export interface ForgetResult extends RecordCounts {
  cases: number;
  /** A few of the failures that are affected. */
  examples: { fingerprint: string; headline: string }[];
  /** How many global fixes other projects have made for the failure. Those are not deleted. */
  globalFixesLeft: number;
}

/** How many rows of each kind a pruning has deleted or cleared, or would. */
export type PruneCounts = Record<"samples" | "payloads" | "failures" | "fixes" | "audit", number>;

export interface RestoreResult extends RecordCounts {
  /**
   * The backup's deletions that cover something in this knowledge base. A restore does not carry them out.
   */
  unheeded: ForgetSelection[];
  /** How many occurrences and fixes were skipped, because this knowledge base has forgotten them. */
  forgotten: number;
}

export type TakePage = (records: BackupRecord[]) => Promise<void>;
