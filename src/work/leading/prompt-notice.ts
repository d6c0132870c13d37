// The line that an agent gets when its person asks it for work that is on the board already. The prompt is only
// compared with the titles, and is stored nowhere.

import type { Agent } from "../../../coord/agents/agent.ts";
import { agentById, sessionOf } from "../../../coord/agents/agent.ts";
import { isLiveAgent } from "../../../coord/agents/liveness.ts";
import { taskByNumber, taskLabel } from "../../../coord/tasks/task.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { markShownOnce } from "../shown-notices.ts";
import { taskAskedFor } from "./match-prompt.ts";

/** How many open tasks a prompt is compared with: those in progress, and then the first to do. */
const TASKS_COMPARED_MAX = 1000;
const TITLE_CHARS_MAX = 80;

export function askedTaskNotice({ board }: Workspace, agent: Agent, prompt: string): string | undefined {
  const titles = board.all<{ number: number; title: string }>(
    `SELECT number, title FROM tasks WHERE status IN ('doing', 'todo') ORDER BY status, priority, number LIMIT ?`,
    TASKS_COMPARED_MAX,
  );
  const asked = taskAskedFor(prompt, titles);
  const task = asked && taskByNumber(board, asked.number);
  if (!task) return undefined;
  const holder = task.holderId === null ? undefined : agentById(board, task.holderId);
  if (holder && sessionOf(holder) === sessionOf(agent)) return undefined;
  const rival = holder && isLiveAgent(board, holder.id) ? holder.name : undefined;
  const id = taskLabel(task.number);
  if (!markShownOnce(board, agent, `asked for ${id} ${rival ?? ""}`)) return undefined;
  const advice = rival
    ? `${rival} holds it, so tell your user before you do the same work.`
    : `If you are to do it, first run: waysign claim ${id}`;
  return `waysign: this request matches ${id} ${JSON.stringify(clip(oneLine(task.title), TITLE_CHARS_MAX))}. ${advice}`;
}
