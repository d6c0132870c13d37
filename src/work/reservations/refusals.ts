import { RESERVATIONS_PER_AGENT_MAX } from "../../../coord/limits.ts";
import type { ReservationRefusal } from "../../../coord/reservations/reservations.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import { oneLine } from "../../core/text/text.ts";

/** Turns the board's refusal of a reservation into an error for the caller, with a next step. */
export function reservationError(refusal: ReservationRefusal): WaysignError {
  if (refusal.kind === "too_many_reservations") {
    return new WaysignError("too_large", {
      message: `An agent holds at most ${RESERVATIONS_PER_AGENT_MAX} reservations.`,
      next: "Nothing changed. Reserve a folder or a glob in place of single files.",
    });
  }
  const { agent, path, taskNumber } = refusal.by;
  const task = taskNumber === null ? null : taskLabel(taskNumber);
  return new WaysignError("reserved", {
    message: `${oneLine(refusal.wanted)} overlaps ${oneLine(path)}, which ${agent} has reserved${task ? ` for ${task}` : ""}.`,
    next: `Nothing changed. Work elsewhere, or ask with \`waysign send ${agent} "…"\`.`,
    details: { holder: agent, path, task },
  });
}
