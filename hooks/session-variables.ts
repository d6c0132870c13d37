/**
 * By host, the environment variable that gives a shell command its session's id. The host or waysign's plugin
 * sets it.
 */
export const SESSION_VARIABLES = {
  claude: "CLAUDE_CODE_SESSION_ID",
  codex: "CODEX_THREAD_ID",
  copilot: "COPILOT_AGENT_SESSION_ID",
  dsh: "DSH_SESSION_ID",
  opencode: "WAYSIGN_OPENCODE_SESSION",
  generic: "WAYSIGN_SESSION",
} as const;

/** The hosts in which a subagent's shell, or the MCP server that it calls, has its parent's session id. */
export const SHARES_SESSION_WITH_SUBAGENTS: readonly string[] = ["claude", "copilot"];

/**
 * The hosts in which an MCP server may still have the session id of a conversation that has since been
 * cleared. Copilot CLI also gives a subagent's shell an id that no hook reports.
 */
export const MAY_NAME_OLD_SESSION: readonly string[] = ["claude", "copilot", "generic"];
