// `status --line`: one short line for a host's status line or tmux. These run it every few seconds, so it reads
// only the agents and a count, and it is no heartbeat. It has nothing that an agent wrote but its name.

import { taskCount } from "../../../coord/tasks/task.ts";
import { truncate } from "../../core/terminal/width.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { AgentView } from "../agents/views.ts";
import { agentView } from "../agents/views.ts";
import { readCaughtUp } from "../needs/catch-up.ts";
import type { NeedyAgent } from "./needs.ts";
import { needyAgents } from "./needs.ts";

const LINE_COLUMNS_MAX = 60;

export interface BoardSummary {
  agents: AgentView[];
  todo: number;
}

export function readSummary(workspace: Workspace): BoardSummary {
  const { board } = workspace;
  return readCaughtUp(workspace, (agents) => ({
    agents: agents.map((agent) => agentView(board, agent)),
    todo: taskCount(board, "todo"),
  }));
}

/** The line is "" where there is nothing to say. */
export function statusLine(boards: readonly BoardSummary[]) {
  const agents = boards.flatMap((board) => board.agents);
  const needy = needyAgents(agents);
  const working = agents.filter(({ state }) => state === "active").length;
  const idle = agents.filter(({ state, needs }) => state === "waiting" && !needs).length;
  const todo = boards.reduce((sum, board) => sum + board.todo, 0);
  const parts = [
    needsPart(needy),
    working && `${working} working`,
    idle && `${idle} idle`,
    todo && `${todo} todo`,
  ];
  const line = truncate(parts.filter(Boolean).join(", "), LINE_COLUMNS_MAX);
  return { line, needs: needy.length, working, idle, todo };
}

function needsPart([first, ...others]: readonly NeedyAgent[]): string {
  if (!first) return "";
  return others.length === 0
    ? `${first.name} needs you (${first.needs.kind})`
    : `${others.length + 1} need you`;
}
