// The board's public JSON shapes.

import type { Agent } from "../../../coord/agents/agent.ts";
import { type AgentState, agentState } from "../../../coord/agents/liveness.ts";
import type { Post } from "../../../coord/agents/posts.ts";
import type { Board } from "../../../coord/board.ts";
import type { Reservation } from "../../../coord/reservations/reservations.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { isoTime } from "../../core/time/duration.ts";
import { withAudience } from "../radar/announce.ts";
import type { Conflict, Quiet } from "../radar/conflict.ts";
import { agentsOn } from "../radar/conflict.ts";

export interface AgentView {
  name: string;
  state: AgentState;
  host: string;
  worktree: string | null;
  branch: string | null;
  last_seen: string;
}

export interface PostView {
  agent: string;
  text: string;
  at: string;
}

export interface ReservationView {
  path: string;
  agent: string;
  task: string | null;
  since: string;
}

/** Each list has an entry per side. */
export interface ConflictView {
  path: string;
  /** Paths, or the name of a base branch that no worktree has checked out. */
  worktrees: string[];
  branches: (string | null)[];
  agents: string[][];
  default_branch: boolean;
  /** Why the agents are not told, or null where they are. */
  quiet: Quiet | null;
}

export function agentView({ world }: Board, agent: Agent): AgentView {
  const { name, host, worktree, branch, seen } = agent;
  const state = agentState(world, agent, world.clock.now());
  return { name, state, host, worktree, branch, last_seen: isoTime(seen.wallMs) };
}

export function postView({ agent, text, atMs }: Post): PostView {
  return { agent, text, at: isoTime(atMs) };
}

export function reservationView({ path, agent, taskNumber, atMs }: Reservation): ReservationView {
  return { path, agent, task: taskNumber === null ? null : taskLabel(taskNumber), since: isoTime(atMs) };
}

export function conflictView(conflict: Conflict, liveAgents: readonly Agent[]): ConflictView {
  const { path, sides, withBase, quiet } = withAudience(conflict, liveAgents);
  return {
    path,
    worktrees: sides.map(({ worktree, branch }) => worktree ?? branch ?? ""),
    branches: sides.map(({ branch }) => branch),
    agents: sides.map((side) => agentsOn(liveAgents, side).map(({ name }) => name)),
    default_branch: withBase,
    quiet,
  };
}
