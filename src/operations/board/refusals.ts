import type { TaskOutcome, TaskRefusal } from "../../../coord/tasks/claims.ts";
import { type Task, taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../base/errors.ts";

/** The task, or the refusal as an error. */
export function granted(outcome: TaskOutcome): Task {
  if (outcome.kind === "ok") return outcome.task;
  throw refusalError(outcome);
}

function refusalError(refusal: TaskRefusal): WaysignError {
  if (refusal.kind === "unknown") {
    return new WaysignError("not_found", {
      message: `There is no task ${taskLabel(refusal.number)} on this board.`,
      next: "See the open tasks with `waysign status`.",
    });
  }
  const { holder, number } = refusal.task;
  const id = taskLabel(number);
  switch (refusal.kind) {
    case "held":
      return new WaysignError("held", {
        message: `${id} is held by ${holder}.`,
        next: "Leave it to them, and pick another from `waysign status`.",
        details: { holder },
      });
    case "unclaimed":
      return new WaysignError("not_holder", {
        message: `You do not hold ${id}, and nobody else does.`,
        next: `Take it first, with \`waysign claim ${id}\`.`,
        details: { holder },
      });
    case "finished":
      return new WaysignError("task_done", {
        message: `${id} is already done.`,
        next: "Pick another from `waysign status`.",
      });
  }
}
