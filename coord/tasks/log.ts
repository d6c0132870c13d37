import type { Agent } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import type { Task, TaskStatus } from "./task.ts";

export interface Change {
  agent: Agent;
  to: TaskStatus;
  reason: string;
}

/** The only way that a task's status, holder and fence change. */
export function appendChange(board: Board, task: Task, { agent, to, reason }: Change, isNew = false): Task {
  return board.write(({ wallMs }) => {
    const holder = to === "doing" ? agent : undefined;
    const changed: Task = {
      ...task,
      status: to,
      holderId: holder?.id ?? null,
      holder: holder?.name ?? null,
      fence: holder && holder.id !== task.holderId ? task.fence + 1 : task.fence,
    };
    board.run(
      "INSERT INTO task_log (task_uid, at, from_status, to_status, agent, reason) VALUES (?, ?, ?, ?, ?, ?)",
      task.uid,
      wallMs,
      isNew ? null : task.status,
      to,
      agent.name,
      board.world.redact(reason),
    );
    board.run(
      "UPDATE tasks SET status = :status, holder_id = :holderId, fence = :fence WHERE uid = :uid",
      changed,
    );
    return changed;
  });
}
