// Finishing, releasing, updating and cancelling a task, with the rules for who may do each. Claiming is in
// claims.ts.
import type { Agent } from "../agents/agent.ts";
import { isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { claimTask, notifyHolderToStop } from "./claims.ts";
import { appendChange, lineOfStatus, logOf, type TaskChange } from "./log.ts";
import type { TaskOutcome, TaskRefusal } from "./outcome.ts";
import { type Task, taskByNumber } from "./task.ts";

type ChangeRequest = Pick<TaskChange, "agent" | "reason" | "work">;

/** Marks a task as done. Only its holder may. */
export function finishTask(board: Board, number: number, request: ChangeRequest): TaskOutcome {
  return withTask(board, number, (task) => {
    const last = lineOfStatus(board, task);
    // A repeated `done` by the same agent succeeds and logs nothing, since the first reply may have been
    // lost.
    if (last?.kind === "finished" && last.agentId === request.agent.id) return { kind: "ok", task };
    return (
      refuseUnlessHolder(board, request.agent, task) ??
      applyChange(board, task, { ...request, kind: "finished", to: "done" })
    );
  });
}

/** Puts a task back to `todo`. Only its holder may. */
export function releaseTask(board: Board, number: number, request: ChangeRequest): TaskOutcome {
  return withTask(
    board,
    number,
    (task) =>
      refuseUnlessHolder(board, request.agent, task) ??
      applyChange(board, task, { ...request, kind: "released", to: "todo" }),
  );
}

/** Releases a task on behalf of a stale or gone holder, for `release --stale`. A live holder keeps it. */
export function releaseStaleClaim(board: Board, number: number, request: ChangeRequest): TaskOutcome {
  return withTask(board, number, (task) => {
    if (task.holderId === null) return { kind: "not_holder", task };
    if (isLiveAgent(board, task.holderId)) return { kind: "held", task };
    notifyHolderToStop(board, task, `${request.agent.name} released`);
    return applyChange(board, task, { ...request, kind: "released", to: "todo" });
  });
}

/**
 * Sets a task's status. The holder may do so, and anybody may while nobody holds it. Setting `doing` on a
 * free task claims it, and any other status ends the claim.
 */
export function updateTask(
  board: Board,
  number: number,
  request: ChangeRequest & Pick<TaskChange, "to">,
): TaskOutcome {
  const { agent, to, reason } = request;
  return withTask(board, number, (task) => {
    const takenBy = takerFrom(board, agent, task);
    if (task.holderId !== null && task.holderId !== agent.id) return { kind: "held", task, takenBy };
    // An agent that lost the task is reporting on work that is no longer its own, so it may only set `todo`.
    if (takenBy && to !== "todo") return { kind: "not_holder", task, takenBy };
    if (to === "doing" && task.holderId === null) return claimTask(board, agent, number, { reason });
    return applyChange(board, task, { ...request, kind: to === "done" ? "finished" : "updated" });
  });
}

/**
 * Closes a task as cancelled. Without `force` that is refused if another live agent holds it, or it was taken
 * from the caller.
 */
export function cancelTask(
  board: Board,
  number: number,
  { force, ...request }: ChangeRequest & { force?: boolean },
): TaskOutcome {
  const { agent } = request;
  return withTask(board, number, (task) => {
    if (task.status === "done") return task.cancelled ? { kind: "ok", task } : { kind: "finished", task };
    const takenBy = takerFrom(board, agent, task);
    if (takenBy && !force) return { kind: task.holderId ? "held" : "not_holder", task, takenBy };
    if (task.holderId !== null && task.holderId !== agent.id) {
      if (!force && isLiveAgent(board, task.holderId)) return { kind: "held", task };
      notifyHolderToStop(board, task, `${agent.name} cancelled`);
    }
    return applyChange(board, task, { ...request, kind: "cancelled", to: "done" });
  });
}

function withTask(board: Board, number: number, decide: (task: Task) => TaskOutcome): TaskOutcome {
  return board.write(() => {
    const task = taskByNumber(board, number);
    return task ? decide(task) : { kind: "unknown", number };
  });
}

function applyChange(board: Board, task: Task, wanted: TaskChange): TaskOutcome {
  return { kind: "ok", task: appendChange(board, task, wanted) };
}

function refuseUnlessHolder(board: Board, agent: Agent, task: Task): TaskRefusal | undefined {
  if (task.holderId === agent.id) return undefined;
  return { kind: task.holderId ? "held" : "not_holder", task, takenBy: takerFrom(board, agent, task) };
}

/**
 * If the agent's last change left the task `doing` and another agent on this board changed its status next,
 * returns that agent's name. This is how a holder that was taken over is recognised.
 */
function takerFrom(board: Board, agent: Agent, task: Task): string | undefined {
  const moves = logOf(board, task).filter(({ kind, agentId }) => kind !== "edited" && agentId !== null);
  const own = moves.findLastIndex(({ agentId }) => agentId === agent.id);
  return moves[own]?.to === "doing" ? moves[own + 1]?.agent : undefined;
}
