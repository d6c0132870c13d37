// The rules for starting a turn in an idle session. A turn spends the user's tokens, so only some mail may
// start one. The host is asked by a "waiter": a process that the host starts when the session goes idle, and
// that watches the board until there is such mail.

import type { Agent } from "./agents/agent.ts";
import { setActivity } from "./agents/calls.ts";
import { sessionValues, setSessionValues } from "./agents/hook-state.ts";
import type { Board } from "./board.ts";
import { WAKES_BY_AGENTS_MAX } from "./limits.ts";
import type { Message, MessageOptions } from "./mail.ts";
import type { ProcessIdentity } from "./runtime.ts";

/**
 * Why a message does not wake its recipient.
 * - in_turn: it is at work, and gets mail after its next tool call.
 * - prompt: its host shows a prompt, which only the person can answer.
 * - interrupted, limit: its last turn was cut short, so only the person starts the next.
 * - no_waiter: its host has no way to wake it, the run is headless, or waking is turned off.
 * - not_waking: the message is of a kind that wakes nobody, such as an agent's message to all.
 * - budget: other agents' mail has woken it `WAKES_BY_AGENTS_MAX` times already.
 */
export type WakeObstacle =
  "in_turn" | "prompt" | "interrupted" | "limit" | "no_waiter" | "not_waking" | "budget";

interface WakingMessage {
  id: number;
  sender: string;
  wakes: MessageOptions["wakes"];
  taskNumber: number | null;
}

export const isIdle = ({ activity }: Agent): boolean => activity === "waiting";

/**
 * A session that has had no turn counts as active, since a headless run is about to begin one. A waiter knows
 * better: its session is in a terminal, and waits there for a first prompt.
 */
export function markUnpromptedAsIdle(board: Board, agent: Agent): void {
  const isUnprompted = (): boolean => sessionValues(board, agent)?.has_begun === 0;
  if (!isIdle(agent) && isUnprompted())
    board.write(() => isUnprompted() && setActivity(board, agent, "waiting"));
}

/** Makes this process the agent's waiter. An earlier one sees that it was replaced, and ends. */
export function registerWaiter(board: Board, agent: Agent, waiter: ProcessIdentity): void {
  setSessionValues(board, agent, { waiter: JSON.stringify(waiter) });
}

export function waiterOf(board: Board, agent: Agent): ProcessIdentity | undefined {
  const stored = sessionValues(board, agent)?.waiter;
  return stored ? (JSON.parse(stored) as ProcessIdentity) : undefined;
}

/** Why no mail at all can wake the agent now. Undefined if some can. */
export function sessionObstacle(board: Board, agent: Agent): WakeObstacle | undefined {
  const { need } = agent;
  if (need?.call !== undefined) return "prompt";
  if (need?.kind === "interrupted" || need?.kind === "limit") return need.kind;
  if (!isIdle(agent)) return "in_turn";
  const waiter = waiterOf(board, agent);
  return waiter && !agent.ended && !board.runtime.machine.hasDied(waiter) ? undefined : "no_waiter";
}

/** Why a message that has just been sent will not wake its recipient. Undefined if it should. */
export function wakeObstacle(board: Board, recipient: Agent, { id }: Message): WakeObstacle | undefined {
  const message = pendingMail(board, recipient).find((pending) => pending.id === id);
  const obstacle = sessionObstacle(board, recipient);
  if (obstacle || !message) return obstacle ?? "not_waking";
  return isWithinBudget(board, recipient, message) ? undefined : "budget";
}

export function isDueToWake(board: Board, agent: Agent): boolean {
  return (
    pendingMail(board, agent).some((message) => isWithinBudget(board, agent, message)) &&
    sessionObstacle(board, agent) === undefined
  );
}

/**
 * Records that the pending mail wakes the agent now, so that it never does again. Returns the numbers of the
 * tasks that it hands out. The mail stays unread until a hook of the new turn has delivered it.
 */
export function recordWake(board: Board, agent: Agent): number[] {
  return board.write(({ wallMs }) => {
    const mail = pendingMail(board, agent);
    for (const { id } of mail) board.run("UPDATE messages SET woke_at = ? WHERE id = ?", wallMs, id);
    return mail.flatMap(({ taskNumber }) => taskNumber ?? []);
  });
}

/** The agent's unread mail, or that one message, no longer wakes it. */
export function cancelWaking(board: Board, agent: Agent, message?: Message): void {
  board.run(
    `UPDATE messages SET wakes = NULL
     WHERE recipient_id = ? AND read_at IS NULL AND woke_at IS NULL AND id = coalesce(?, id)`,
    agent.id,
    message?.id ?? null,
  );
}

function pendingMail(board: Board, agent: Agent): WakingMessage[] {
  return board.all(
    `SELECT id, sender, wakes, (SELECT number FROM tasks WHERE uid = task_uid) AS taskNumber FROM messages
     WHERE recipient_id = ? AND read_at IS NULL AND wakes IS NOT NULL AND woke_at IS NULL`,
    agent.id,
  );
}

/**
 * Two agents that answer each other would go on all night, so their mail has a budget. The tasks that they
 * assign have another, so that idle talk cannot keep a task from waking its agent. Both start again on a sign
 * that the work goes on: the person has prompted the agent or sent it something, or it or the sender has
 * finished a task. The last lets an agent that leads others hear of each result.
 */
function isWithinBudget(board: Board, agent: Agent, { sender, wakes, taskNumber }: WakingMessage): boolean {
  if (wakes === "always") return true;
  const spent = board.number(
    `SELECT count(DISTINCT woke_at) FROM messages
     WHERE recipient_id = :id AND (task_uid IS NOT NULL) = :isTask AND woke_at > (
       SELECT max(at) FROM (
         SELECT prompted_at AS at FROM sessions WHERE agent_id = :id
         UNION ALL SELECT coalesce(woke_at, at) FROM messages WHERE recipient_id = :id AND wakes = 'always'
         UNION ALL SELECT at FROM task_log
           WHERE kind = 'finished' AND agent_id IN (SELECT id FROM agents WHERE id = :id OR name = :sender)
       )
     )`,
    { id: agent.id, sender, isTask: Number(taskNumber !== null) },
  );
  return spent < WAKES_BY_AGENTS_MAX;
}
