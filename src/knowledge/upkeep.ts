// The part of the knowledge base's interface that looks after it: deletion, backups, audit and access.

import type { BackupRecord } from "./backup/store/records.ts";
import type { Selection } from "./forgetting.ts";
import type { Access } from "./team/access.ts";

/** Where a request comes from. A service sets the last three, whatever its client says. */
export interface Sender {
  machine?: string;
  machineId?: string;
  token?: string;
  /** It may not do a person's acts. */
  isRestricted?: boolean;
  /** It is for some projects only. */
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
  /** Null for what concerns the whole knowledge base. */
  project: string | null;
}

export interface Token {
  name: string;
  access: Access;
  /** Names or globs. Empty for all. */
  projects: string[];
  namespaces: string[];
  createdAt: string;
  revokedAt: string | null;
}

export interface RetentionDays {
  samples: number;
  failures: number;
  audit: number;
}

export interface Counts {
  failures: number;
  occurrences: number;
  fixes: number;
}

export interface Forgotten extends Counts {
  cases: number;
  /** A few of the failures that it touches. */
  examples: { fingerprint: string; headline: string }[];
  /** Other projects' global fixes for the failure, which stay. */
  globalFixesLeft: number;
}

export type Pruned = Record<"samples" | "payloads" | "failures" | "fixes" | "audit", number>;

export interface RestoreResult extends Counts {
  /** Deletions in the backup that cover something which is here, and stays. */
  unheeded: Selection[];
  /** Occurrences and fixes that were left out, because they have been forgotten here. */
  forgotten: number;
}

export type TakePage = (records: BackupRecord[]) => Promise<void>;
