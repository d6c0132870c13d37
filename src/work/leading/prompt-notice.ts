// The line that an agent gets when its person asks it for work that is on the board already. The prompt is only
// compared with the titles, and is stored nowhere.

import type { Agent } from "../../../coord/agents/agent.ts";
import { agentById, sessionOf } from "../../../coord/agents/agent.ts";
import { isLiveAgent } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { taskByNumber, taskLabel } from "../../../coord/tasks/task.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { markShownOnce } from "../shown-notices.ts";
import type { ListedTask } from "./match-prompt.ts";
import { tasksAskedFor } from "./match-prompt.ts";

/** How many open tasks a prompt is compared with: those in progress, and then the first to do. */
const TASKS_COMPARED_MAX = 1000;
const TITLE_CHARS_MAX = 80;
const TASKS_NAMED_MAX = 3;

export function askedTaskNotice({ board }: Workspace, agent: Agent, prompt: string): string | undefined {
  const listedTasks = board.all<ListedTask>(
    `SELECT number, title, issue FROM tasks WHERE status IN ('doing', 'todo')
     ORDER BY status, priority, number LIMIT +?`,
    TASKS_COMPARED_MAX,
  );
  const sentences = tasksAskedFor(prompt, listedTasks)
    .slice(0, TASKS_NAMED_MAX)
    .flatMap((task) => adviceOn(board, agent, task) ?? []);
  return sentences.length > 0 ? `waysign: ${sentences.join(" ")}` : undefined;
}

/** Undefined if the agent's session holds the task, or it has had the same advice lately. */
function adviceOn(board: Board, agent: Agent, { number, title }: ListedTask): string | undefined {
  const holderId = taskByNumber(board, number)?.holderId;
  const holder = holderId ? agentById(board, holderId) : undefined;
  if (holder && sessionOf(holder) === sessionOf(agent)) return undefined;
  const rival = holder && isLiveAgent(board, holder.id) ? holder.name : undefined;
  const id = taskLabel(number);
  if (!markShownOnce(board, agent, `asked for ${id} ${rival ?? ""}`)) return undefined;
  const advice = rival
    ? `${rival} holds it, so tell your user before you do the same work.`
    : `If you are to do it, first run \`waysign claim ${id}\`.`;
  return `${id} ${JSON.stringify(clip(oneLine(title), TITLE_CHARS_MAX))} matches this request. ${advice}`;
}
