import type { Agent } from "../agents/agent.ts";
import { isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { notify } from "../mail.ts";
import { type Area, reserve } from "../reservations/reservations.ts";
import { appendChange } from "./log.ts";
import type { TaskOutcome, TaskRefusal } from "./outcome.ts";
import { bestReadyTask } from "./ready.ts";
import { reloaded, type Task, taskByNumber, taskLabel } from "./task.ts";

export interface ClaimOptions {
  /** A person's word, which takes a task even from a live holder. */
  force?: boolean;
  /** Reserved with the claim. If one is another agent's, there is no claim either. */
  areas?: readonly Area[];
  reason?: string;
}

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
    // A holder that asks again may have lost the first reply.
    const refusal = task.holderId === agent.id ? undefined : take(board, agent, task, options);
    const areas = options.areas ?? [];
    const blocked = refusal ?? (areas.length > 0 ? reserve(board, agent, areas, task.uid) : undefined);
    return blocked ?? { kind: "ok", task: reloaded(board, task) };
  });
}

/** `lacking` are the uids of finished tasks whose work the caller does not have. */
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

/** Undefined where the best task has prerequisites: only then can work that the caller lacks change the choice. */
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

function take(
  board: Board,
  agent: Agent,
  task: Task,
  { force, reason }: ClaimOptions,
): TaskRefusal | undefined {
  const isDefended = task.holderId !== null && isLiveAgent(board, task.holderId);
  if (isDefended && !force) return { kind: "held", task };
  tellHolderToStop(board, task, `${agent.name} took over`, isDefended ? "by force" : undefined);
  const usual = task.holder ? `taken over from ${task.holder}${isDefended ? " by force" : ""}` : "claimed";
  appendChange(board, task, { kind: "claimed", agent, to: "doing", reason: reason ?? usual });
  return undefined;
}

/** `act` is who did what to the task, as in "east cancelled". Without a holder nobody is told. */
export function tellHolderToStop(board: Board, task: Task, act: string, how = "while you were away"): void {
  if (task.holderId)
    notify(board, task.holderId, `${act} ${taskLabel(task.number)} ${how}. Stop your work on it.`);
}
