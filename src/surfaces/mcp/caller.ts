// Finds the agent and the worktree behind an MCP request. One server may serve several agents in several
// worktrees.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { CallToolRequest } from "@modelcontextprotocol/sdk/types.js";
import { randomId } from "../../../coord/ids.ts";
import { MODEL_CALL_ID } from "../../../hooks/claude/tool-hooks.ts";
import { SESSION_VARIABLES } from "../../../hooks/session-variables.ts";
import { textOf } from "../../../hooks/shared/payload.ts";
import { findRepository } from "../../core/git/repository.ts";
import { wordsOfCall } from "../../core/workspace/caller/calling-tool.ts";
import { identify } from "../../core/workspace/caller/identity.ts";
import { type Caller, Workspace } from "../../core/workspace/workspace.ts";
import { CONNECT_WAIT_MS } from "../../knowledge/limits.ts";

/**
 * The folder of the project. Some hosts start a user's servers in the home folder, and name the project only
 * among their MCP roots.
 */
export async function projectFolder(server: Server, { cwd, env }: Caller): Promise<string> {
  if (findRepository(cwd, env) || !server.getClientCapabilities()?.roots) return cwd;
  const { roots } = await server.listRoots({}, { timeout: CONNECT_WAIT_MS }).catch(() => ({ roots: [] }));
  const folders = roots.filter(({ uri }) => uri.startsWith("file:///")).map(({ uri }) => fileURLToPath(uri));
  return folders.find((folder) => findRepository(folder, env)) ?? cwd;
}

export async function workspaceFor(
  server: Caller,
  { name, arguments: input = {}, _meta: meta = {} }: CallToolRequest["params"],
): Promise<Workspace> {
  const thread = textOf(meta.threadId);
  const caller: Caller = {
    ...server,
    env: { ...server.env, ...(thread && { [SESSION_VARIABLES.codex]: thread }) },
    tool: {
      kind: "waysign",
      words: wordsOfCall(name, input),
      id: textOf(meta[MODEL_CALL_ID]),
      runner: randomId(),
    },
  };
  const workspace = await Workspace.open(caller);
  const elsewhere = otherWorktree(workspace);
  if (!elsewhere) return workspace;
  workspace.close();
  return Workspace.open({ ...caller, cwd: elsewhere });
}

/** The calling agent's worktree, if that is not the one in which the server was started. */
function otherWorktree(workspace: Workspace): string | undefined {
  try {
    const { agent, by } = identify(workspace);
    const worktree = by === "session" ? agent?.worktree : undefined;
    return worktree && worktree !== workspace.repository?.worktree && existsSync(worktree)
      ? worktree
      : undefined;
  } catch (error) {
    workspace.close();
    throw error;
  }
}
