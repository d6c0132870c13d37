// The board's public JSON shapes.
import type { Agent } from "../../../coord/agents/agent.ts";
import { type AgentState, agentState } from "../../../coord/agents/liveness.ts";
import type { Post } from "../../../coord/agents/posts.ts";
import type { Board } from "../../../coord/board.ts";
import { type Task, type TaskStatus, taskLabel } from "../../../coord/tasks/task.ts";
import { isoTime } from "../../base/duration.ts";

export interface AgentView {
  name: string;
  state: AgentState;
  host: string;
  worktree: string | null;
  branch: string | null;
  last_seen: string;
}

export interface TaskView {
  id: string;
  title: string;
  status: TaskStatus;
  holder: string | null;
  fence: number;
}

export interface PostView {
  agent: string;
  text: string;
  at: string;
}

export function agentView({ world }: Board, agent: Agent): AgentView {
  const { name, host, worktree, branch, seen } = agent;
  const state = agentState(world, agent, world.clock.now());
  return { name, state, host, worktree, branch, last_seen: isoTime(seen.wallMs) };
}

export function taskView({ number, title, status, holder, fence }: Task): TaskView {
  return { id: taskLabel(number), title, status, holder, fence };
}

export function postView({ agent, text, atMs }: Post): PostView {
  return { agent, text, at: isoTime(atMs) };
}
