import type { Board } from "../board.ts";
import type { Moment, Surroundings } from "../surroundings.ts";
import { type Agent, agentById } from "./agent.ts";

export type AgentState = "active" | "waiting" | "stale" | "gone";

/** How long a living host may run one command, or wait for its person, before its agent is stale. */
const EXPLAINED_SILENCE_MAX_MS = 2 * 60 * 60_000;

export function agentState(world: Surroundings, agent: Agent, now: Moment): AgentState {
  if (agent.ended || hostDied(world, agent) || worktreeRemoved(world, agent)) return "gone";
  const isExplained = agent.activity !== null && agent.process !== null;
  const patienceMs = Math.max(world.staleAfterMs, isExplained ? EXPLAINED_SILENCE_MAX_MS : 0);
  if (isSilentFor(world, agent, now, patienceMs)) return "stale";
  return agent.activity === "waiting" ? "waiting" : "active";
}

/** What a live agent holds cannot be taken from it. */
export function isLive(state: AgentState): boolean {
  return state === "active" || state === "waiting";
}

export function isLiveAgent(board: Board, id: string): boolean {
  const agent = agentById(board, id);
  return agent !== undefined && isLive(agentState(board.world, agent, board.world.clock.now()));
}

export function hostDied({ machine }: Surroundings, { process }: Agent): boolean {
  return process !== null && process.scope === machine.scope() && !machine.isRunning(process);
}

function worktreeRemoved({ machine }: Surroundings, { worktree, worktreeStamp, scope }: Agent): boolean {
  return worktree !== null && scope === machine.scope() && machine.worktreeStamp(worktree) !== worktreeStamp;
}

/** Sleep is not silence, or a laptop that wakes would hand out everyone's tasks at once. */
function isSilentFor({ clock }: Surroundings, { seen }: Agent, now: Moment, durationMs: number): boolean {
  if (now.boot !== null && now.boot === seen.boot) return now.awakeMs - seen.awakeMs > durationMs;
  if (now.wallMs - seen.wallMs <= durationMs) return false;
  return now.wallMs - (clock.wokeAtMs() ?? 0) > durationMs;
}
