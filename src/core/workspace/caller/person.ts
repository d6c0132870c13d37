// Tells whether a person has typed this call. An agent gives their words the weight of its user's, so a call
// counts as a person's only where nothing suggests an agent. This guards against mistakes. It is no defence
// against a program that runs as the user and sets out to pass for them.

import { isatty } from "node:tty";
import { SESSION_VARIABLES } from "../../../../hooks/session-variables.ts";
import type { Workspace } from "../workspace.ts";
import { identifyBySession } from "./identity.ts";

/** Variables that show a shell to be an agent's. Some hosts give their agent's commands a terminal. */
const AGENT_VARIABLES = [
  ...Object.values(SESSION_VARIABLES),
  ...[
    "WAYSIGN_AGENT",
    "CLAUDECODE",
    "CODEX_SANDBOX",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
  ],
];
const STANDARD_STREAMS = [0, 1, 2];

export function isPersonAtTerminal(workspace: Workspace): boolean {
  const { tool, env } = workspace.caller;
  return (
    tool?.kind === "shell" &&
    !AGENT_VARIABLES.some((name) => env[name]) &&
    STANDARD_STREAMS.some((stream) => isatty(stream)) &&
    identifyBySession(workspace) === undefined
  );
}
