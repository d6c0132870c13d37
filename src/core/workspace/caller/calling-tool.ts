// Finds out which of several agents is calling, where their host's variables and processes are the same, as
// for subagents. A hook records each tool call as it begins, so the caller is the agent whose running call
// fits this one best.

import { type Agent, agentById } from "../../../../coord/agents/agent.ts";
import { BACKGROUND, callsInWorktree, callsOf, type ToolCall } from "../../../../coord/agents/calls.ts";
import { isLiveAgent } from "../../../../coord/agents/liveness.ts";
import { derivedId } from "../../hash.ts";
import type { Workspace } from "../workspace.ts";

export interface LikelyCaller {
  agent: Agent;
  /** The recorded tool call that fits, if any does. */
  call?: ToolCall;
}

/**
 * Describes an MCP call in words that the hook and the MCP server both arrive at. The hash tells apart two
 * calls of one tool.
 */
export function wordsOfCall(tool: string, input: Record<string, unknown>): string[] {
  const fields = Object.keys(input).sort();
  return [tool, derivedId(8, JSON.stringify(fields.map((field) => [field, input[field]])))];
}

/**
 * The agent among `agents` that is most likely calling. They must be ordered by their last heartbeat, latest
 * first. `runner` is the same for all processes that one tool call starts.
 */
export function likeliestCaller(
  workspace: Workspace,
  agents: readonly Agent[],
  runner: string,
): LikelyCaller | undefined {
  const { board, caller, repository } = workspace;
  if (agents.length <= 1) return agents[0] && { agent: agents[0] };
  const { kind = "shell", id, words = [] } = caller.tool ?? {};
  const mentions = ({ text }: ToolCall): number => words.filter((word) => text.includes(word)).length;
  const mayBeThis = (call: ToolCall): boolean =>
    call.kind === kind || (kind === "shell" && call.kind === BACKGROUND && mentions(call) > 0);
  const calling = agents
    .flatMap((agent) => callsOf(board, agent).map((call) => ({ agent, call })))
    .filter(({ call }) => mayBeThis(call));
  const isHere = ({ agent }: LikelyCaller): boolean => agent.worktree === repository?.worktree;
  const idle = agents.map((agent) => ({ agent }));
  return (
    bestBy(calling, [
      ({ call }) => call.id === id,
      ({ call }) => call.runner === runner,
      ({ call }) => mentions(call),
      ({ call }) => call.kind === kind,
      isHere,
      ({ call }) => call.runner === null,
    ]) ?? bestBy(idle, [isHere, ({ agent }) => agent.parentId === null])
  );
}

/**
 * For a sandboxed shell, which sees neither its session's id nor its host's process: the live agent in this
 * worktree whose running shell command has all the words of this call.
 */
export function callerByCommand(workspace: Workspace, runner: string): LikelyCaller | undefined {
  const { board, caller, repository } = workspace;
  if (!repository || caller.tool?.kind !== "shell") return undefined;
  const words = ["waysign", ...caller.tool.words];
  const calls = callsInWorktree(board, repository.worktree).filter(
    (call) =>
      (call.runner ?? runner) === runner &&
      words.every((word) => call.text.includes(word)) &&
      isLiveAgent(board, call.agentId),
  );
  const call = bestBy(calls, [(one) => one.runner === runner]);
  const agent = call && agentById(board, call.agentId);
  return agent && { agent, call };
}

/** The item with the highest first measure. Later measures break ties, and then the order of the items. */
function bestBy<T>(items: readonly T[], measures: ((item: T) => number | boolean)[]): T | undefined {
  const compare = (a: T, b: T): number =>
    measures.map((measure) => Number(measure(b)) - Number(measure(a))).find(Boolean) ?? 0;
  return items.toSorted(compare)[0];
}
