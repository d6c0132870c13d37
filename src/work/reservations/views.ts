import type { Reservation } from "../../../coord/reservations/reservations.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { isoTime } from "../../core/time/duration.ts";

export interface ReservationView {
  path: string;
  agent: string;
  task: string | null;
  since: string;
}

export function reservationView({ path, agent, taskNumber, atMs }: Reservation): ReservationView {
  return { path, agent, task: taskNumber === null ? null : taskLabel(taskNumber), since: isoTime(atMs) };
}
