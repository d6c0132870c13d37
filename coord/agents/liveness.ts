import type { Board } from "../board.ts";
import type { Moment, Surroundings } from "../surroundings.ts";
import { type Agent, agentById, worktreeNow } from "./agent.ts";

export type AgentState = "active" | "waiting" | "stale" | "gone";

/**
 * How long an agent with a host may be silent for a reason. A usage limit or a question can last the night, and
 * a call in flight may be waiting for its person's permission.
 */
const EXPLAINED_SILENCE_MAX_MS = 24 * 60 * 60_000;

export function agentState(world: Surroundings, agent: Agent, now: Moment): AgentState {
  if (agent.ended || hostDied(world, agent) || worktreeRemoved(world, agent)) return "gone";
  if (!isSilentFor(world, agent, now, world.staleAfterMs))
    return agent.activity === "waiting" ? "waiting" : "active";
  const isExplained = agent.process !== null && (agent.activity !== null || agent.hidesHalts);
  if (!isExplained || isSilentFor(world, agent, now, EXPLAINED_SILENCE_MAX_MS)) return "stale";
  return agent.activity === "command" ? "active" : "waiting";
}

/** What a live agent holds cannot be taken from it. */
export function isLive(state: AgentState): boolean {
  return state === "active" || state === "waiting";
}

export function isLiveAgent(board: Board, id: string): boolean {
  const agent = agentById(board, id);
  return agent !== undefined && isLive(agentState(board.surroundings, agent, board.surroundings.clock.now()));
}

export function hostDied({ machine }: Surroundings, { process }: Agent): boolean {
  return process !== null && machine.hasDied(process);
}

/**
 * A folder that is only missing may have been moved without git, so a host that lives on keeps its agent. One that is
 * in a tool call may itself have removed a worktree that it had stepped into.
 */
function worktreeRemoved(world: Surroundings, agent: Agent): boolean {
  if (agent.activity === "command") return false;
  const worktree = worktreeNow(world, agent);
  return worktree === undefined || (worktree?.exists === false && agent.process === null);
}

/** Sleep is not silence, or a laptop that wakes would hand out everyone's tasks at once. */
function isSilentFor({ clock }: Surroundings, { seen }: Agent, now: Moment, durationMs: number): boolean {
  if (now.boot !== null && now.boot === seen.boot) return now.awakeMs - seen.awakeMs > durationMs;
  if (now.wallMs - seen.wallMs <= durationMs) return false;
  return now.wallMs - (clock.wokeAtMs() ?? 0) > durationMs;
}
