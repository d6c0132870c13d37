// With `tasks.offer_next`, an agent that has finished its task is offered the next ready one, so that a plan
// drains by itself. The offer is mail: it keeps the agent going at its stop, or wakes it later.

import type { Agent } from "../../../coord/agents/agent.ts";
import { sessionValues, setSessionValues } from "../../../coord/agents/hook-state.ts";
import type { Board } from "../../../coord/board.ts";
import { notify } from "../../../coord/mail.ts";
import { firstReadyTodo } from "../../../coord/tasks/ready.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { taskByUid, taskLabel, tasksHeldBy } from "../../../coord/tasks/task.ts";
import { MINUTE } from "../../core/time/duration.ts";

/** For this long an offered task is offered to nobody else, so that one task does not wake ten agents. */
const OFFER_EXCLUSIVE_MS = 2 * MINUTE;

/** Returns whether it has made an offer. */
export function offerNextTask(board: Board, agent: Agent): boolean {
  // The first look takes no lock, since a waiter asks after every change to the board.
  if (!taskToOffer(board, agent)) return false;
  return board.write(({ wallMs }) => {
    const task = taskToOffer(board, agent);
    if (!task) return false;
    const id = taskLabel(task.number);
    const text = `This board is set to go on with its plan. ${id} is ready: ${JSON.stringify(task.title)}
Take it with waysign claim ${id}, or stop if you cannot do it.`;
    notify(board, agent.id, text, { wakes: "always", taskUid: task.uid });
    setSessionValues(board, agent, { offered_uid: task.uid, offered_at: wallMs });
    return true;
  });
}

function taskToOffer(board: Board, agent: Agent): Task | undefined {
  if (!wantsOffer(board, agent)) return undefined;
  const sinceMs = board.runtime.clock.now().wallMs - OFFER_EXCLUSIVE_MS;
  const offered = board.all<{ uid: string }>(
    "SELECT offered_uid AS uid FROM sessions WHERE offered_at > ?",
    sinceMs,
  );
  return firstReadyTodo(
    board,
    offered.map(({ uid }) => uid),
  );
}

/**
 * An agent wants an offer if its last move was to finish a task. That ends when its person gives it something
 * else to do, or when it lets an offer pass. It has not let one pass that another agent was quicker to take.
 */
function wantsOffer(board: Board, agent: Agent): boolean {
  const session = sessionValues(board, agent);
  if (!session || agent.parentId !== null || tasksHeldBy(board, agent.id).length > 0) return false;
  const last = board.get<{ kind: string; atMs: number }>(
    `SELECT kind, at AS atMs FROM task_log WHERE kind NOT IN ('added', 'edited')
       AND agent_id IN (SELECT id FROM agents WHERE id = :id OR parent_id = :id)
     ORDER BY at DESC LIMIT 1`,
    { id: agent.id },
  );
  if (last?.kind !== "finished" || last.atMs < session.prompted_at) return false;
  return session.offered_at < last.atMs || taskByUid(board, session.offered_uid ?? "")?.status !== "todo";
}
