/**
 * The kinds of source that evidence can come from. Playbooks and past cases are deliberately not among them.
 */
export const SOURCE_KINDS = ["log", "metric", "event", "command", "config", "code", "person"] as const;

export type SourceKind = (typeof SOURCE_KINDS)[number];
