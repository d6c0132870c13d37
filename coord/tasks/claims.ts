import { type Agent, agentById } from "../agents/agent.ts";
import { agentState, isLive } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { appendChange } from "./log.ts";
import { type Task, taskByNumber } from "./task.ts";

export type TaskRefusal =
  { kind: "unknown"; number: number } | { kind: "held" | "finished" | "unclaimed"; task: Task };

export type TaskOutcome = { kind: "ok"; task: Task } | TaskRefusal;

export function claimTask(board: Board, agent: Agent, number: number): TaskOutcome {
  return board.write((now) => {
    const task = taskByNumber(board, number);
    if (!task) return { kind: "unknown", number };
    if (task.status === "done") return { kind: "finished", task };
    // The first reply may have been lost.
    if (task.holderId === agent.id) return { kind: "ok", task };
    const holder = task.holderId === null ? undefined : agentById(board, task.holderId);
    if (holder && isLive(agentState(board.world, holder, now))) return { kind: "held", task };
    const reason = holder ? `taken over from ${holder.name}` : "claimed";
    return { kind: "ok", task: appendChange(board, task, { agent, to: "doing", reason }) };
  });
}

export function finishTask(board: Board, agent: Agent, number: number, summary: string): TaskOutcome {
  return board.write(() => {
    const task = taskByNumber(board, number);
    if (!task) return { kind: "unknown", number };
    if (task.status === "done") return { kind: "finished", task };
    if (task.holderId !== agent.id) return { kind: task.holderId ? "held" : "unclaimed", task };
    return { kind: "ok", task: appendChange(board, task, { agent, to: "done", reason: summary }) };
  });
}
