/** The variable in which a host tells a shell command its session. */
export const SESSION_VARIABLES = [
  { host: "claude", variable: "CLAUDE_CODE_SESSION_ID" },
  { host: "codex", variable: "CODEX_THREAD_ID" },
  { host: "dsh", variable: "DSH_SESSION_ID" },
] as const;
