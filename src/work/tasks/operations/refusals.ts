// Turns the board's refusals of requests about tasks into errors for the caller, each with a next step.

import { isLiveAgent } from "../../../../coord/agents/liveness.ts";
import type { Board } from "../../../../coord/board.ts";
import { TASKS_MAX } from "../../../../coord/limits.ts";
import { lineOfStatus } from "../../../../coord/tasks/log.ts";
import type { TaskOutcome, TaskRefusal } from "../../../../coord/tasks/outcome.ts";
import { isReady } from "../../../../coord/tasks/ready.ts";
import { openTasks, type Task, taskByNumber, taskLabel } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text/text.ts";
import { reservationError } from "../../reservations/refusals.ts";

const PICK_ANOTHER = "Take another with `waysign claim --next`.";
const CYCLE_SHOWN_MAX = 10;

/** Returns the task of a successful outcome, and throws the error for a refusal. */
export function taskOrThrow(board: Board, outcome: TaskOutcome): Task {
  if (outcome.kind === "ok") return outcome.task;
  throw refusalError(board, outcome);
}

export function refusalError(board: Board, refusal: TaskRefusal): WaysignError {
  switch (refusal.kind) {
    case "unknown":
      return new WaysignError("not_found", {
        message: `There is no task ${taskLabel(refusal.number)} on this board.`,
        next: "See the tasks with `waysign task list`.",
      });
    case "held":
      return heldError(board, refusal.task, refusal.takenBy);
    case "not_holder":
      return notHolderError(board, refusal.task, refusal.takenBy);
    case "finished":
      return new WaysignError("task_done", {
        message: `${alreadyDoneText(board, refusal.task)}.`,
        next: `${PICK_ANOTHER} To reopen this one, update its status to todo.`,
      });
    case "forgotten":
      return new WaysignError("bad_input", {
        message: `${taskLabel(refusal.task.number)} was forgotten, so it cannot be edited.`,
        next: "Nothing changed. Add a new task with `waysign task add`.",
      });
    case "none_ready":
      return noneReadyError(board);
    case "cycle":
      return cycleError(refusal.numbers.map(taskLabel));
    case "reserved":
    case "too_many_reservations":
      return reservationError(refusal);
    case "too_many_tasks":
      return new WaysignError("too_large", {
        message: `A board holds at most ${TASKS_MAX} tasks.`,
        next: "Nothing was added. Use `waysign task edit` on one that is there.",
      });
  }
}

function heldError(
  board: Board,
  { number, holder, holderId }: Task,
  takenBy: string | undefined,
): WaysignError {
  const id = taskLabel(number);
  const hasLiveHolder = holderId !== null && isLiveAgent(board, holderId);
  return new WaysignError("held", {
    message: `${takeoverText(id, takenBy)}${id} is held by ${holder}${hasLiveHolder ? "" : ", who has not been heard from"}.`,
    next: hasLiveHolder
      ? `Leave it to them. ${PICK_ANOTHER}`
      : `Take it over first, with \`waysign claim ${id}\`.`,
    details: { holder, taken_by: takenBy ?? null },
  });
}

function notHolderError(board: Board, task: Task, takenBy: string | undefined): WaysignError {
  const id = taskLabel(task.number);
  const isDone = task.status === "done";
  const state = isDone ? alreadyDoneText(board, task) : `You do not hold ${id}, and nobody else does`;
  return new WaysignError("not_holder", {
    message: `${takeoverText(id, takenBy)}${state}.`,
    next: isDone ? PICK_ANOTHER : `Take it first, with \`waysign claim ${id}\`.`,
    details: { holder: null, taken_by: takenBy ?? null },
  });
}

function takeoverText(id: string, takenBy: string | undefined): string {
  return takenBy ? `${takenBy} took ${id} over from you. ` : "";
}

function alreadyDoneText(board: Board, task: Task): string {
  const by = lineOfStatus(board, task)?.agent;
  return `${taskLabel(task.number)} is already ${task.cancelled ? "cancelled" : "done"}${by ? `, by ${oneLine(by)}` : ""}`;
}

function noneReadyError(board: Board): WaysignError {
  const open = openTasks(board);
  const blocked = open.filter(({ status }) => status === "blocked").length;
  const taken = open.filter((task) => task.holderId !== null && !isReady(board, task)).length;
  const waiting = open.length - blocked - taken;
  return new WaysignError("none_ready", {
    message:
      open.length === 0
        ? "No task is ready: none is open."
        : `No task is ready: ${taken} held, ${waiting} waiting for prerequisites, ${blocked} blocked.`,
    next:
      open.length === 0 ? "Add one with `waysign task add`." : "Try again when another agent has finished.",
    details: { open: open.length },
  });
}

function cycleError(ids: string[]): WaysignError {
  const shown = ids.length > CYCLE_SHOWN_MAX ? [...ids.slice(0, CYCLE_SHOWN_MAX), "…", ids[0]] : ids;
  return new WaysignError("cycle", {
    message: `That would make a cycle, and none of its tasks could start: ${shown.join(" after ")}.`,
    next: "Nothing changed. Drop one of those prerequisites first, with `waysign task edit ID --not-after ID`.",
    details: { cycle: ids },
  });
}

export function findTask(board: Board, number: number): Task {
  const task = taskByNumber(board, number);
  if (task) return task;
  throw refusalError(board, { kind: "unknown", number });
}
