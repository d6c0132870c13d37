// The entries of the audit log. `audit-log.ts` writes and lists them.
