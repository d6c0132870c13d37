// An agent as it appears in JSON output.

import type { Agent } from "../../../coord/agents/agent.ts";
import { type AgentState, agentState } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { isoTime } from "../../core/time/duration.ts";

export interface AgentView {
  name: string;
  state: AgentState;
  host: string;
  worktree: string | null;
  branch: string | null;
  last_seen: string;
}

export function agentView({ runtime }: Board, agent: Agent): AgentView {
  const { name, host, worktree, branch, seen } = agent;
  const state = agentState(runtime, agent, runtime.clock.now());
  return { name, state, host, worktree, branch, last_seen: isoTime(seen.wallMs) };
}
