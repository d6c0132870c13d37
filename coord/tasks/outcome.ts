import type { ReservationRefusal } from "../reservations/reservations.ts";
import type { Task } from "./task.ts";

export type TaskRefusal =
  | { kind: "unknown"; number: number }
  | { kind: "finished"; task: Task }
  /** By another agent, or by nobody. `takenBy` took it from the caller, if anybody did. */
  | { kind: "held" | "not_holder"; task: Task; takenBy?: string }
  /** Each number comes after the next, and the last is the first again. */
  | { kind: "cycle"; numbers: number[] }
  | { kind: "none_ready" | "too_many_tasks" }
  | ReservationRefusal;

export type TaskOutcome = { kind: "ok"; task: Task } | TaskRefusal;
