// Which of several agents is calling, where the host's variables and processes do not tell them apart.
// The hooks have noted each tool call as it began, and the caller is one of those.

import { type Agent, agentById } from "../../../../coord/agents/agent.ts";
import { BACKGROUND, type Call, callsInWorktree, callsOf } from "../../../../coord/agents/calls.ts";
import { isLiveAgent } from "../../../../coord/agents/liveness.ts";
import { derivedId } from "../../hash.ts";
import type { Workspace } from "../workspace.ts";

export interface Suspect {
  agent: Agent;
  /** The call that it is taken for. */
  call?: Call;
}

/** What the hook and the MCP server both know of a call. Its arguments tell apart two calls of one tool at once. */
export function wordsOfCall(tool: string, input: Record<string, unknown>): string[] {
  const fields = Object.keys(input).sort();
  return [tool, derivedId(8, JSON.stringify(fields.map((field) => [field, input[field]])))];
}

/** `runner` is the same for all that one tool call starts. `agents` come with the last one heard from first. */
export function likeliestOf(
  workspace: Workspace,
  agents: readonly Agent[],
  runner: string,
): Suspect | undefined {
  const { board, caller, repository } = workspace;
  if (agents.length <= 1) return agents[0] && { agent: agents[0] };
  const { kind = "shell", id, words = [] } = caller.tool ?? {};
  const mentions = ({ text }: Call): number => words.filter((word) => text.includes(word)).length;
  const mayBeThis = (call: Call): boolean =>
    call.kind === kind || (kind === "shell" && call.kind === BACKGROUND && mentions(call) > 0);
  const calling = agents
    .flatMap((agent) => callsOf(board, agent).map((call) => ({ agent, call })))
    .filter(({ call }) => mayBeThis(call));
  const isHere = ({ agent }: Suspect): boolean => agent.worktree === repository?.worktree;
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

/** For a shell that knows neither its session nor its host. Only this very command counts as a sign. */
export function announcedCaller(workspace: Workspace, runner: string): Suspect | undefined {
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

/** Each measure only breaks the ties of those before it, and the order breaks the last. */
function bestBy<T>(items: readonly T[], measures: ((item: T) => number | boolean)[]): T | undefined {
  const compare = (a: T, b: T): number =>
    measures.map((measure) => Number(measure(b)) - Number(measure(a))).find(Boolean) ?? 0;
  return items.toSorted(compare)[0];
}
