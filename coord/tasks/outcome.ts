import type { ReservationRefusal } from "../reservations/reservations.ts";
import type { Task } from "./task.ts";

/** The reasons why a request about a task can be refused. */
export type TaskRefusal =
  | { kind: "unknown"; number: number }
  | { kind: "finished" | "forgotten"; task: Task }
  /**
   * The caller does not hold the task: another agent does ("held"), or nobody does ("not_holder"). `takenBy`
   * names the agent that took it from the caller, if one did.
   */
  | { kind: "held" | "not_holder"; task: Task; takenBy?: string }
  /** Each task in `numbers` depends on the next one, and the last is the same as the first. */
  | { kind: "cycle"; numbers: number[] }
  | { kind: "none_ready" | "too_many_tasks" }
  | ReservationRefusal;

export type TaskOutcome = { kind: "ok"; task: Task } | TaskRefusal;
