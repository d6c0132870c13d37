// Mail between agents, and from waysign to an agent. A message has one recipient, and is redacted when
// stored.
import type { Agent } from "./agents/agent.ts";
import type { Board } from "./board.ts";
import { UNREAD_PER_AGENT_MAX } from "./limits.ts";

export interface Message {
  id: number;
  from: string;
  to: string;
  text: string;
  atMs: number;
  readAtMs: number | null;
}

/** The sender of the board's own messages, and the author of log lines that no agent wrote. */
export const BOARD_SENDER = "waysign";

const SELECT_MESSAGES = `SELECT messages.id, sender AS "from", name AS "to", text, at AS atMs, read_at AS readAtMs
  FROM messages JOIN agents ON agents.id = recipient_id`;

/**
 * Stores a message and returns it. Returns undefined, and stores nothing, if the recipient's inbox is full.
 */
export function sendMessage(
  board: Board,
  from: string,
  recipientId: string,
  text: string,
): Message | undefined {
  return board.write(() => {
    const isFull = unreadCount(board, recipientId) >= UNREAD_PER_AGENT_MAX;
    return isFull ? undefined : store(board, from, recipientId, text);
  });
}

/** Sends a message from waysign itself, for example about a lost claim. It is stored even in a full inbox. */
export function notify(board: Board, recipientId: string, text: string): void {
  store(board, BOARD_SENDER, recipientId, text);
}

function store(board: Board, from: string, recipientId: string, text: string): Message | undefined {
  return board.write(({ wallMs }) => {
    const sql = "INSERT INTO messages (recipient_id, sender, at, text) VALUES (?, ?, ?, ?)";
    board.run(sql, recipientId, from, wallMs, board.runtime.redact(text));
    return board.get<Message>(`${SELECT_MESSAGES} WHERE messages.id = last_insert_rowid()`);
  });
}

export function forwardUnread(board: Board, from: Agent, to: Agent): void {
  board.run(
    "UPDATE messages SET recipient_id = ? WHERE recipient_id = ? AND read_at IS NULL",
    to.id,
    from.id,
  );
}

export function unreadCount(board: Board, agentId: string): number {
  return board.number("SELECT count(*) FROM messages WHERE recipient_id = ? AND read_at IS NULL", agentId);
}

/** Returns the agent's unread messages, oldest first. They stay unread until `markRead` is called. */
export function unreadMessages(board: Board, agent: Agent, limit: number): Message[] {
  const clause = "WHERE recipient_id = ? AND read_at IS NULL ORDER BY messages.id LIMIT ?";
  return board.all<Message>(`${SELECT_MESSAGES} ${clause}`, agent.id, limit);
}

/**
 * Call this only after the messages have been written out. A crash in between then shows a message twice,
 * which is better than losing it.
 */
export function markRead(board: Board, messages: readonly Message[]): void {
  board.write(({ wallMs }) => {
    for (const { id } of messages)
      board.run("UPDATE messages SET read_at = ? WHERE id = ? AND read_at IS NULL", wallMs, id);
  });
}

/** Returns the latest messages that the agent sent or received, oldest first. */
export function mailHistory(board: Board, agent: Agent, limit: number): Message[] {
  const clause = "WHERE recipient_id = ? OR sender = ? ORDER BY messages.id DESC LIMIT ?";
  return board.all<Message>(`${SELECT_MESSAGES} ${clause}`, agent.id, agent.name, limit).reverse();
}
