// Mail between agents, and from waysign to an agent. A message has one recipient, and is redacted when
// stored.

import type { Agent } from "./agents/agent.ts";
import { closeQuestion } from "./agents/needs.ts";
import type { Board } from "./board.ts";
import { boardOfAgent } from "./ids.ts";
import { UNREAD_PER_AGENT_MAX } from "./limits.ts";

export interface Message {
  id: number;
  from: string;
  to: string;
  text: string;
  /** 1 if a person wrote it, on the page or in a terminal outside any agent's session. */
  isFromPerson: number;
  atMs: number;
  readAtMs: number | null;
}

export interface MessageOptions {
  isFromPerson?: boolean;
  /** Whether the message may start a turn of an idle recipient. waking.ts explains the budget. */
  wakes?: "always" | "within_budget";
  /** The task that the message hands out or offers, or whose claim it is about. */
  taskUid?: string;
  /** The id under which it has come from another board. */
  uid?: string;
  /** The copies of a message to several agents have one time, by which `mailHistory` knows them. */
  atMs?: number;
}

/** The sender of the board's own messages, and the author of log lines that no agent wrote. */
export const BOARD_SENDER = "waysign";

/** The condition for mail to another board's agent that the team's list does not have yet. */
export const UNSENT_MAIL = "read_at IS NULL AND recipient_id LIKE '%:%'";

const SELECT_MESSAGES = `SELECT messages.id, sender AS "from", name AS "to", text, at AS atMs, read_at AS readAtMs,
    is_from_person AS isFromPerson
  FROM messages JOIN agents ON agents.id = recipient_id`;

/**
 * Mail from outside any host's session is the person's, or their script's, and is taken as the answer to the
 * recipient's open question. Another agent's mail is usually about something else.
 */
const RECIPIENT_IF_ANSWER = `SELECT recipient_id AS id FROM messages JOIN agents ON agents.name = sender
  WHERE messages.id = ? AND (is_from_person OR host = 'cli') AND task_uid IS NULL`;

/**
 * Stores a message and returns it. Returns undefined, and stores nothing, if the recipient's inbox is full.
 */
export function sendMessage(
  board: Board,
  from: string,
  recipientId: string,
  text: string,
  options: MessageOptions = {},
): Message | undefined {
  return board.write(() => {
    const isFull = unreadCount(board, recipientId) >= UNREAD_PER_AGENT_MAX;
    return isFull ? undefined : store(board, from, recipientId, text, options);
  });
}

/**
 * Sends a message from waysign itself, for example about a lost claim. It is stored even in a full inbox. An
 * agent of another board gets none from here, since its own board tells it.
 */
export function notify(board: Board, recipientId: string, text: string, options: MessageOptions = {}): void {
  if (!boardOfAgent(recipientId)) store(board, BOARD_SENDER, recipientId, text, options);
}

function store(
  board: Board,
  from: string,
  recipientId: string,
  text: string,
  options: MessageOptions,
): Message {
  const { isFromPerson = false, wakes = null, taskUid = null, uid = null, atMs } = options;
  return board.write(({ wallMs }) => {
    const sql = `INSERT INTO messages (recipient_id, sender, at, text, is_from_person, wakes, task_uid, uid)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    board.run(
      sql,
      recipientId,
      from,
      atMs ?? wallMs,
      board.runtime.redact(text),
      Number(isFromPerson),
      wakes,
      taskUid,
      uid,
    );
    return board.get(`${SELECT_MESSAGES} WHERE messages.id = last_insert_rowid()`) as Message;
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
  const clause = "WHERE recipient_id = ? AND read_at IS NULL ORDER BY messages.id LIMIT +?";
  return board.all<Message>(`${SELECT_MESSAGES} ${clause}`, agent.id, limit);
}

/** Returns waysign's unread notices about the agent's claims, such as a takeover. An offer is not one. */
export function unreadClaimNotices(board: Board, agent: Agent): Message[] {
  const clause =
    "WHERE recipient_id = ? AND read_at IS NULL AND sender = ? AND task_uid IS NOT NULL AND wakes IS NULL";
  return board.all<Message>(`${SELECT_MESSAGES} ${clause} ORDER BY messages.id`, agent.id, BOARD_SENDER);
}

/**
 * Call this only after the messages have been written out. A crash in between then shows a message twice,
 * which is better than losing it.
 */
export function markRead(board: Board, messages: readonly Message[]): void {
  board.write(({ wallMs }) => {
    for (const { id } of messages) {
      board.run("UPDATE messages SET read_at = ? WHERE id = ? AND read_at IS NULL", wallMs, id);
      const answered = board.get<{ id: string }>(RECIPIENT_IF_ANSWER, id);
      if (answered) closeQuestion(board, answered);
    }
  });
}

const BOXES = {
  received: "recipient_id = :id",
  sent: "sender = :name",
  both: "(recipient_id = :id OR sender = :name)",
};

export interface HistoryQuery {
  box: keyof typeof BOXES;
  limit: number;
  offset?: number;
}

/**
 * Returns the agent's mail, newest first. The copies of a message to several agents form one entry, so that
 * they count once against the limit.
 */
export function mailHistory(
  board: Board,
  { id, name }: Agent,
  { box, limit, offset = 0 }: HistoryQuery,
): Message[][] {
  const entries = board.all<{ ids: string }>(
    `SELECT json_group_array(id) AS ids FROM messages WHERE ${BOXES[box]}
     GROUP BY sender, at, text, iif(sender = :name, NULL, id) ORDER BY max(id) DESC LIMIT +:limit OFFSET :offset`,
    { id, name, limit, offset },
  );
  const copies = `${SELECT_MESSAGES} WHERE messages.id IN (SELECT value FROM json_each(?)) ORDER BY messages.id`;
  return entries.map(({ ids }) => board.all<Message>(copies, ids));
}

/** Returns how many unread messages each person has. People are not listed among the agents. */
export function unreadOfPeople(board: Board): { name: string; unread: number }[] {
  return board.all(
    `SELECT name, count(*) AS unread FROM agents JOIN messages ON recipient_id = agents.id AND read_at IS NULL
     WHERE is_person AND remote IS NULL GROUP BY name`,
  );
}
