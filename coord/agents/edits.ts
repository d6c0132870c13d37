// The files that each agent edited last, relative to its worktree.
import type { Board } from "../board.ts";
import { EDITS_PER_AGENT_MAX } from "../limits.ts";
import type { Agent } from "./agent.ts";

/** Adds paths to the agent's recent edits, and drops the oldest beyond `EDITS_PER_AGENT_MAX`. */
export function recordEdits(board: Board, agent: Agent, paths: readonly string[]): void {
  board.write(() => {
    for (const path of paths.slice(-EDITS_PER_AGENT_MAX)) {
      const sql = "INSERT OR REPLACE INTO edits (agent_id, path) VALUES (?, ?)";
      board.run(sql, agent.id, board.runtime.redact(path));
    }
    board.run(
      "DELETE FROM edits WHERE id IN (SELECT id FROM edits WHERE agent_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
      agent.id,
      EDITS_PER_AGENT_MAX,
    );
  });
}

/** Returns the paths that the agent edited, the most recent first. */
export function editsOf(board: Board, agent: Agent): string[] {
  const sql = "SELECT path FROM edits WHERE agent_id = ? ORDER BY id DESC";
  return board.all<{ path: string }>(sql, agent.id).map(({ path }) => path);
}
