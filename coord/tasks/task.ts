import type { Board } from "../board.ts";

export type TaskStatus = "todo" | "doing" | "done" | "blocked";

export interface Task {
  uid: string;
  number: number;
  title: string;
  status: TaskStatus;
  holderId: string | null;
  holder: string | null;
  /** Rises with each new holder, so that work under an older claim can be told apart. */
  fence: number;
}

const SELECT_TASKS = `SELECT uid, number, title, status, holder_id AS holderId, agents.name AS holder, fence
  FROM tasks LEFT JOIN agents ON agents.id = holder_id`;

export function taskLabel(number: number): string {
  return `T-${String(number).padStart(3, "0")}`;
}

export function taskByNumber(board: Board, number: number): Task | undefined {
  return board.get<Task>(`${SELECT_TASKS} WHERE number = ?`, number);
}

export function openTasks(board: Board): Task[] {
  return board.all<Task>(`${SELECT_TASKS} WHERE status IN ('todo', 'doing', 'blocked') ORDER BY number`);
}

export function tasksHeldBy(board: Board, agentId: string): Task[] {
  return board.all<Task>(`${SELECT_TASKS} WHERE status = 'doing' AND holder_id = ? ORDER BY number`, agentId);
}
