// The entries of the audit log. `audit-log.ts` writes and lists them.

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
