import type { ReservationRefusal } from "../reservations/reservations.ts";
import type { Task } from "./task.ts";

export type TaskRefusal =
  | { kind: "unknown"; number: number }
  | { kind: "held" | "finished"; task: Task }
  /** Nobody holds it now. `takenBy` took it from the caller, if anybody did. */
  | { kind: "not_holder"; task: Task; takenBy: string | undefined }
  /** Each number comes after the next, and the last is the first again. */
  | { kind: "cycle"; numbers: number[] }
  | { kind: "none_ready" | "too_many_tasks" }
  | ReservationRefusal;

export type TaskOutcome = { kind: "ok"; task: Task } | TaskRefusal;
