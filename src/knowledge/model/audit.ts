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
  /** What people call that project. A service that has not been upgraded sends neither this nor `links`. */
  project_title?: string | null;
  links?: AuditLink[];
}

/** Something that a subject names and that still exists. It is looked up when the log is read. */
export interface AuditLink {
  kind: "failure" | "case";
  /** A case's id or a failure's fingerprint. A fix leads to its failure. */
  id: string;
  title: string;
}
