// Decides whether an agent is still at work, and so whether others may take what it holds. Giving a claim
// away wrongly costs more than holding it too long, so every doubtful case counts in the agent's favour.
import type { Board } from "../board.ts";
import type { BoardRuntime, Moment } from "../runtime.ts";
import { type AGENT_STATES, type Agent, agentById, currentWorktreeOf, listedAgents } from "./agent.ts";

export type AgentState = (typeof AGENT_STATES)[number];

/**
 * How long an agent stays live while its host is running and its silence has a known cause. A usage limit or
 * a question to its person can last the night, and a tool call may be waiting for permission.
 */
const EXPLAINED_SILENCE_MAX_MS = 24 * 60 * 60_000;

export function agentState(runtime: BoardRuntime, agent: Agent, now: Moment): AgentState {
  // Another board's agent is judged by that board, and by its lease on the server's clock.
  if (agent.remote) return agent.remote.state === "unknown" ? "stale" : agent.remote.state;
  if (agent.ended || hostDied(runtime, agent) || worktreeRemoved(runtime, agent)) return "gone";
  const activity = agent.need ? "waiting" : agent.activity;
  if (!isSilentFor(runtime, agent, now, runtime.staleAfterMs))
    return activity === "waiting" ? "waiting" : "active";
  const isExplained = agent.process !== null && (activity !== null || agent.hidesHalts);
  if (!isExplained || isSilentFor(runtime, agent, now, EXPLAINED_SILENCE_MAX_MS)) return "stale";
  return activity === "command" ? "active" : "waiting";
}

/** Only `claim --force` can take a task from a live agent. */
export function isLive(state: AgentState): boolean {
  return state === "active" || state === "waiting";
}

export function isLiveAgent(board: Board, id: string): boolean {
  const agent = agentById(board, id);
  return agent !== undefined && isLive(agentState(board.runtime, agent, board.runtime.clock.now()));
}

/** The states of the listed agents that work on this board. */
export function ownAgentStates(board: Board): AgentState[] {
  const now = board.runtime.clock.now();
  return listedAgents(board).flatMap((agent) => (agent.remote ? [] : agentState(board.runtime, agent, now)));
}

export function hostDied({ machine }: BoardRuntime, { process }: Agent): boolean {
  return process !== null && machine.hasDied(process);
}

/**
 * Whether the loss of its worktree ends the agent. It does if git no longer knows the worktree. If only the
 * folder is missing, it may have been moved without git, so that ends only an agent that has no host. An
 * agent inside a tool call is never ended, because its own command may have removed the worktree.
 */
function worktreeRemoved(runtime: BoardRuntime, agent: Agent): boolean {
  if (agent.activity === "command") return false;
  const worktree = currentWorktreeOf(runtime, agent);
  return worktree === undefined || (worktree?.exists === false && agent.process === null);
}

/**
 * Whether the agent's last heartbeat is older than `durationMs`. Time that the machine slept does not count,
 * or every agent would be stale the moment that a laptop wakes.
 */
function isSilentFor({ clock }: BoardRuntime, { seen }: Agent, now: Moment, durationMs: number): boolean {
  if (now.boot !== null && now.boot === seen.boot) return now.awakeMs - seen.awakeMs > durationMs;
  // No clock that stops in sleep covers both moments, so use the wall clock, from the last wake-up at most.
  if (now.wallMs - seen.wallMs <= durationMs) return false;
  return now.wallMs - (clock.wokeAtMs() ?? 0) > durationMs;
}
