import type { Agent } from "./agents/agent.ts";
import { endAllCalls, keepBackgroundCalls } from "./agents/calls.ts";
import { recordEnd } from "./agents/ends.ts";
import { clearNeed } from "./agents/needs.ts";
import type { Board } from "./board.ts";
import type { EndCause } from "./history.ts";
import { unreserve } from "./reservations/reservations.ts";
import { appendChange } from "./tasks/log.ts";
import { type Task, tasksHeldBy } from "./tasks/task.ts";

/**
 * Marks an agent as gone, so that others may take its tasks and reservations. They are not released: a
 * resumed session still holds whatever nobody has taken.
 */
export function endAgent(board: Board, agent: Agent, cause: EndCause = "session_ended"): void {
  board.write(({ wallMs }) => {
    endAllCalls(board, agent);
    keepBackgroundCalls(board, agent, []);
    clearNeed(board, agent);
    board.run("UPDATE agents SET ended_at = ? WHERE id = ?", wallMs, agent.id);
    recordEnd(board, agent, cause, wallMs);
  });
}

/** Releases the agent's tasks and reservations, and ends it. Returns the released tasks. */
export function leaveBoard(board: Board, agent: Agent, reason: string): Task[] {
  return board.write(() => {
    const change = { kind: "released", agent, to: "todo", reason } as const;
    const released = tasksHeldBy(board, agent.id).map((task) => appendChange(board, task, change));
    unreserve(board, agent);
    endAgent(board, agent, "left");
    return released;
  });
}
