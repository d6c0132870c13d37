import type { TaskView } from "../../../../../work/tasks/views.ts";

export const STATUS_NAMES: Record<TaskView["status"], string> = {
  todo: "To do",
  doing: "Doing",
  blocked: "Blocked",
  done: "Done",
};

export const statusName = ({ status, cancelled }: Pick<TaskView, "status" | "cancelled">): string =>
  cancelled ? "Cancelled" : STATUS_NAMES[status];
