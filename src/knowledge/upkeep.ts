// The part of the knowledge base's interface that looks after it: deletion, backups, audit and access.

import type { BackupRecord, ProjectRecord } from "./backup/store/records.ts";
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

export interface Absorbed extends Counts {
  /** Deletions in the backup that cover something which is here, and stays. */
  unheeded: Selection[];
  /** Occurrences and fixes that were left out, because they have been forgotten here. */
  forgotten: number;
}

export type TakePage = (records: BackupRecord[]) => Promise<void>;

export interface Upkeep {
  /** Reads all of an embedded database, and fails if it is damaged. */
  verify(request: object): Promise<object>;
  projects(request: object): Promise<ProjectRecord[]>;
  projectNames(request: { projectId: string }): Promise<string[]>;
  /** Without an `id` for its tombstone, it only counts. */
  forget(request: { projectId: string; selection: Selection; id?: string; actor: Actor }): Promise<Forgotten>;
  retention(request: object): Promise<RetentionDays>;
  setRetention(request: { days: Partial<RetentionDays>; actor: Actor }): Promise<RetentionDays>;
  /** One batch, and null when nothing is left. A routine call does nothing until retention is due. */
  prune(request: { isRoutine: boolean; actor: Actor }): Promise<Pruned | null>;
  prunable(request: object): Promise<Pruned>;
  /** Newest first. Null is for all projects, and the knowledge base itself. */
  audit(request: { scopeIds: string[] | null; limit: number; offset?: number }): Promise<AuditEntry[]>;
  /** Everything, or one project, as it was at one moment. */
  dump(request: { projectId?: string }, take: TakePage): Promise<void>;
  /** The project that a backup's is, made if need be. */
  placeProject(request: ProjectRecord): Promise<{ id: string }>;
  absorb(request: {
    projectId: string;
    records: BackupRecord[];
    restoreId: string;
    actor: Actor;
  }): Promise<Absorbed>;
  createToken(
    request: Omit<Token, "createdAt" | "revokedAt"> & { hash: string; actor: Actor },
  ): Promise<Token>;
  revokeToken(request: { name: string; actor: Actor }): Promise<Token | null>;
  tokens(request: object): Promise<Token[]>;
  findToken(request: { hash: string }): Promise<Token | null>;
}
