import type { Board } from "../board.ts";
import type { Agent } from "./agent.ts";

export interface Post {
  agent: string;
  text: string;
  atMs: number;
}

export function addPost(board: Board, agent: Agent, rawText: string): Post {
  const text = board.world.redact(rawText);
  return board.write(({ wallMs }) => {
    board.run("INSERT INTO posts (agent_id, text, at) VALUES (?, ?, ?)", agent.id, text, wallMs);
    return { agent: agent.name, text, atMs: wallMs };
  });
}

/** Newest first. */
export function postsBy(board: Board, agent: Agent, limit: number): Post[] {
  return board.all<Post>(
    "SELECT ? AS agent, text, at AS atMs FROM posts WHERE agent_id = ? ORDER BY id DESC LIMIT ?",
    agent.name,
    agent.id,
    limit,
  );
}
