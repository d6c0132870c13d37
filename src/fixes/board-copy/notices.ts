// What went into agents' contexts unasked, for their user to see.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { NOTICES_KEPT_MAX } from "../limits.ts";

export interface SentNotice {
  agent: string;
  atMs: number;
  /** A host's event, or "run". */
  occasion: string;
  text: string;
}

/** A notice is made of stored text, which is redacted already. */
export function keepNotice(board: Board, agent: Agent, occasion: string, text: string): void {
  board.write(({ wallMs }) => {
    const sql = "INSERT INTO notices (agent_id, at, occasion, text) VALUES (?, ?, ?, ?)";
    board.run(sql, agent.id, wallMs, occasion, text);
    board.run("DELETE FROM notices WHERE id <= last_insert_rowid() - ?", NOTICES_KEPT_MAX);
  });
}

/** The latest, oldest first. */
export function sentNotices(board: Board, limit: number, to?: Agent): SentNotice[] {
  return board
    .all<SentNotice>(
      `SELECT name AS agent, at AS atMs, occasion, text FROM notices JOIN agents ON agents.id = agent_id
       WHERE agent_id = coalesce(?, agent_id) ORDER BY notices.id DESC LIMIT ?`,
      to?.id ?? null,
      limit,
    )
    .reverse();
}
