// Posts are agents' progress reports. They appear in `status` and, unlike mail, interrupt nobody.
import type { Board } from "../board.ts";
import type { Agent } from "./agent.ts";

export interface Post {
  agent: string;
  text: string;
  atMs: number;
}

export function addPost(board: Board, agent: Agent, rawText: string): Post {
  const text = board.runtime.redact(rawText);
  return board.write(({ wallMs }) => {
    board.run("INSERT INTO posts (agent_id, text, at) VALUES (?, ?, ?)", agent.id, text, wallMs);
    return { agent: agent.name, text, atMs: wallMs };
  });
}

const SELECT_POSTS = "SELECT name AS agent, text, at AS atMs FROM posts JOIN agents ON agents.id = agent_id";

/** Returns one agent's latest posts up to `untilMs`, newest first. */
export function postsBy(
  board: Board,
  agentId: string,
  limit: number,
  untilMs = Number.MAX_SAFE_INTEGER,
): Post[] {
  const clause = "WHERE agent_id = ? AND at <= ? ORDER BY posts.id DESC LIMIT ?";
  return board.all<Post>(`${SELECT_POSTS} ${clause}`, agentId, untilMs, limit);
}

/** Returns the latest posts of all agents, newest first. */
export function feed(board: Board, limit: number): Post[] {
  return board.all<Post>(`${SELECT_POSTS} ORDER BY posts.id DESC LIMIT ?`, limit);
}
