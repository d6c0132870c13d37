import type { Agent } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { appendChange } from "./log.ts";
import type { Task } from "./task.ts";

export function addTask(board: Board, agent: Agent, title: string): Task {
  return board.write(() => {
    const task: Task = {
      uid: randomId(),
      number: board.number("SELECT max(number) FROM tasks") + 1,
      title: board.world.redact(title),
      status: "todo",
      holderId: null,
      holder: null,
      fence: 0,
    };
    board.run("INSERT INTO tasks (uid, number, title) VALUES (:uid, :number, :title)", task);
    return appendChange(board, task, { agent, to: "todo", reason: "added" }, true);
  });
}
