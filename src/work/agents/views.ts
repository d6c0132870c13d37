// An agent as it appears in JSON output.
import type { Agent, Need } from "../../../coord/agents/agent.ts";
import { type AgentState, agentState } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { isoTime } from "../../core/time/duration.ts";

export interface AgentView {
  name: string;
  state: AgentState;
  /** Why it cannot go on without its person. `in_host` says that mail cannot answer it. */
  needs: (Pick<Need, "kind" | "text"> & { since: string; in_host: boolean }) | null;
  host: string;
  /** Set for an agent of another board that shares the tasks. */
  machine: string | null;
  worktree: string | null;
  branch: string | null;
  last_seen: string;
}

export function agentView({ runtime }: Board, agent: Agent): AgentView {
  const { name, host, worktree, branch, seen, need } = agent;
  const state = agentState(runtime, agent, runtime.clock.now());
  const needs = need && state === "waiting" ? needView(need) : null;
  return {
    name,
    state,
    needs,
    host,
    machine: agent.remote?.machine ?? null,
    worktree,
    branch,
    last_seen: isoTime(seen.wallMs),
  };
}

function needView({ kind, text, atMs, call }: Need): AgentView["needs"] {
  return { kind, text, since: isoTime(atMs), in_host: call !== undefined || kind !== "question" };
}
