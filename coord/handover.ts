// When a subagent ends, its tasks and reservations pass to its parent. If it is resumed, it gets the tasks
// back. Each handover is one transaction, so no other agent can claim a task in between.

import { type Agent, agentById } from "./agents/agent.ts";
import type { Board } from "./board.ts";
import { endAgent } from "./leave.ts";
import { forwardUnread, notify } from "./mail.ts";
import { moveReservations, moveTaskReservations, reservationsOf } from "./reservations/reservations.ts";
import { appendChange, lineOfStatus } from "./tasks/log.ts";
import { type Task, taskLabel, tasksHeldBy } from "./tasks/task.ts";

/** The reason in the task's log. `resumeSubagent` recognises the tasks to give back by this text. */
const leftBy = ({ name }: Agent): string => `left by its subagent ${name}`;
const labels = (tasks: readonly Task[]): string => tasks.map(({ number }) => taskLabel(number)).join(", ");

export function endSubagent(board: Board, subagent: Agent): void {
  board.write(() => {
    const parent = parentOf(board, subagent);
    if (parent) passToParent(board, subagent, parent);
    endAgent(board, subagent);
  });
}

/** Gives a resumed subagent the tasks that it left, unless its parent has changed their status since. */
export function resumeSubagent(board: Board, subagent: Agent): void {
  board.write(() => {
    const parent = parentOf(board, subagent);
    if (!parent) return;
    const tasks = tasksHeldBy(board, parent.id).filter(
      (task) => lineOfStatus(board, task)?.reason === leftBy(subagent),
    );
    if (tasks.length === 0) return;
    for (const task of tasks) transferTask(board, task, subagent, "resumed");
    notify(board, parent.id, `Your subagent ${subagent.name} is at work again, and holds ${labels(tasks)}.`);
  });
}

/** Returns the agent's parent, or undefined if it has none or the parent has ended. */
function parentOf(board: Board, { parentId }: Agent): Agent | undefined {
  const parent = parentId === null ? undefined : agentById(board, parentId);
  return parent?.ended ? undefined : parent;
}

function passToParent(board: Board, subagent: Agent, parent: Agent): void {
  const tasks = tasksHeldBy(board, subagent.id);
  for (const task of tasks) transferTask(board, task, parent, leftBy(subagent));
  // The subagent's unread mail may concern these tasks, and nobody else would ever read it.
  if (tasks.length > 0) forwardUnread(board, subagent, parent);
  const hasReserved = reservationsOf(board, subagent).length > 0;
  moveReservations(board, subagent, parent);
  const sentences = [
    tasks.length > 0 && `You now hold ${labels(tasks)}: end that with waysign done or waysign release.`,
    hasReserved && "Its reservations are yours, until waysign unreserve.",
  ].filter(Boolean);
  if (sentences.length > 0)
    notify(board, parent.id, `Your subagent ${subagent.name} has ended. ${sentences.join(" ")}`);
}

function transferTask(board: Board, task: Task, agent: Agent, reason: string): void {
  // The reservations move first, because a change of holder deletes the old holder's reservations for the
  // task.
  moveTaskReservations(board, task.uid, agent);
  appendChange(board, task, { kind: "claimed", agent, to: "doing", reason });
}
