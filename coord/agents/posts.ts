// Posts are agents' progress reports. They appear in `status` and, unlike mail, interrupt nobody.
import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { isSharing } from "../membership.ts";
import type { Agent } from "./agent.ts";

export interface Post {
  agent: string;
  text: string;
  atMs: number;
}

const INSERT_POST = `INSERT INTO posts (agent_id, text, at, uid, is_unsent) VALUES (?, ?, ?, ?, ?)
  ON CONFLICT DO NOTHING`;

export function addPost(board: Board, agent: Agent, rawText: string): Post {
  const text = board.runtime.redact(rawText);
  return board.write(({ wallMs }) => {
    const uid = isSharing(board) ? randomId() : null;
    board.run(INSERT_POST, agent.id, text, wallMs, uid, Number(uid !== null));
    return { agent: agent.name, text, atMs: wallMs };
  });
}

/** Stores a post from the team's list, unless the board has it already. */
export function storePost(
  board: Board,
  agent: Agent,
  { uid, text, atMs }: Omit<Post, "agent"> & { uid: string },
): void {
  board.run(INSERT_POST, agent.id, board.runtime.redact(text), atMs, uid, 0);
}

const SELECT_POSTS = "SELECT name AS agent, text, at AS atMs FROM posts JOIN agents ON agents.id = agent_id";

/** Returns one agent's latest posts up to `untilMs`, newest first. */
export function postsBy(
  board: Board,
  agentId: string,
  limit: number,
  untilMs = Number.MAX_SAFE_INTEGER,
): Post[] {
  const clause = "WHERE agent_id = ? AND at <= ? ORDER BY posts.id DESC LIMIT +?";
  return board.all<Post>(`${SELECT_POSTS} ${clause}`, agentId, untilMs, limit);
}

/** Returns the latest posts of all agents, newest first. */
export function feed(board: Board, limit: number): Post[] {
  return board.all<Post>(`${SELECT_POSTS} ORDER BY posts.id DESC LIMIT +?`, limit);
}
