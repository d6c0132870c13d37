// Claiming tasks. A task has at most one holder, because a claim checks and writes under the board's write
// lock. A live holder keeps its task, and a stale or gone one can be taken over. Each new holder raises the
// task's fence, and the old holder gets mail telling it to stop.
import type { Agent } from "../agents/agent.ts";
import { isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { notify } from "../mail.ts";
import { type Area, reserve } from "../reservations/reservations.ts";
import { appendChange } from "./log.ts";
import type { TaskOutcome, TaskRefusal } from "./outcome.ts";
import { bestReadyTask } from "./ready.ts";
import { reloadTask, type Task, taskByNumber, taskLabel } from "./task.ts";

export interface ClaimOptions {
  /** Takes the task even from a live holder. It is meant for a person: `claim --force`. */
  force?: boolean;
  /** Files to reserve with the claim. If that is refused, the claim is rolled back too. */
  areas?: readonly Area[];
  /** The reason for the log, in place of "claimed" or "taken over from …". */
  reason?: string;
  /** Who hands the task to the new holder, if that does not take it itself. It may be the present holder. */
  assignedBy?: Agent;
}

/** How the reason in the log ends for a takeover from a live holder. */
export const BY_FORCE = "by force";

/** Claims one task by number. It need not be ready: open prerequisites or a block do not prevent this. */
export function claimTask(
  board: Board,
  agent: Agent,
  number: number,
  options: ClaimOptions = {},
): TaskOutcome {
  return board.attempt<TaskOutcome>(() => {
    const task = taskByNumber(board, number);
    if (!task) return { kind: "unknown", number };
    if (task.status === "done") return { kind: "finished", task };
    // A repeated claim by the holder succeeds and logs nothing, since the first reply may have been lost.
    const refusal = task.holderId === agent.id ? undefined : take(board, agent, task, options);
    const areas = options.areas ?? [];
    const blocked = refusal ?? (areas.length > 0 ? reserve(board, agent, areas, task.uid) : undefined);
    return blocked ?? { kind: "ok", task: reloadTask(board, task) };
  });
}

/**
 * Claims the best ready task. `lacking` has the uids of finished tasks whose commits are not in the caller's
 * HEAD. Tasks that depend on those are chosen later.
 */
export function claimNext(
  board: Board,
  agent: Agent,
  lacking: readonly string[],
  options: ClaimOptions = {},
): TaskOutcome {
  return board.write(() => {
    const number = bestReadyTask(board, lacking);
    return number === undefined ? { kind: "none_ready" } : claimTask(board, agent, number, options);
  });
}

/**
 * The fast path of `claim --next`. If the best task has no prerequisites, the caller's HEAD cannot change the
 * choice, so it is claimed without asking git. Otherwise this returns undefined, and `claimNext` must decide.
 */
export function claimNextIfIndependent(
  board: Board,
  agent: Agent,
  options: ClaimOptions = {},
): TaskOutcome | undefined {
  return board.write(() => {
    const number = bestReadyTask(board, []);
    if (number === undefined) return { kind: "none_ready" };
    const isIndependent = taskByNumber(board, number)?.prerequisites.length === 0;
    return isIndependent ? claimTask(board, agent, number, options) : undefined;
  });
}

function take(board: Board, agent: Agent, task: Task, options: ClaimOptions): TaskRefusal | undefined {
  const { force, reason, assignedBy } = options;
  const rivalId = task.holderId === assignedBy?.id ? null : task.holderId;
  const hasLiveRival = rivalId !== null && isLiveAgent(board, rivalId);
  if (hasLiveRival && !force) return { kind: "held", task };
  if (rivalId)
    notifyHolderToStop(board, task, `${agent.name} took over`, hasLiveRival ? BY_FORCE : undefined);
  const takeover = rivalId && `taken over from ${task.holder}${hasLiveRival ? ` ${BY_FORCE}` : ""}`;
  const usualReason = [assignedBy && `assigned by ${assignedBy.name}`, takeover].filter(Boolean).join(", ");
  appendChange(board, task, {
    kind: "claimed",
    agent,
    to: "doing",
    reason: reason ?? (usualReason || "claimed"),
  });
  return undefined;
}

/**
 * Mails the task's holder, if it has one, that it has lost the task. `action` is such as "east cancelled".
 */
export function notifyHolderToStop(
  board: Board,
  task: Task,
  action: string,
  how = "while you were away",
): void {
  const text = `${action} ${taskLabel(task.number)} ${how}. Stop your work on it.`;
  if (task.holderId) notify(board, task.holderId, text, { taskUid: task.uid });
}
