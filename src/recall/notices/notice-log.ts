// A log of the notices that were put into agents' contexts, which a person reads with `waysign notices`.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { NOTICES_KEPT_MAX } from "../../fixes/limits.ts";

export interface SentNotice {
  agent: string;
  atMs: number;
  /** The host's hook event that carried the notice, or "run". */
  occasion: string;
  text: string;
}

/**
 * Logs a notice. It needs no redaction, since notices are built from stored text that is redacted already.
 */
export function logNotice(board: Board, agent: Agent, occasion: string, text: string): void {
  board.write(({ wallMs }) => {
    const sql = "INSERT INTO notices (agent_id, at, occasion, text) VALUES (?, ?, ?, ?)";
    board.run(sql, agent.id, wallMs, occasion, text);
    board.run("DELETE FROM notices WHERE id <= last_insert_rowid() - ?", NOTICES_KEPT_MAX);
  });
}

/** The latest `limit` notices, oldest first. */
export function sentNotices(board: Board, limit: number, to?: Agent): SentNotice[] {
  return board
    .all<SentNotice>(
      `SELECT name AS agent, at AS atMs, occasion, text FROM notices JOIN agents ON agents.id = agent_id
       WHERE agent_id = coalesce(?, agent_id) ORDER BY notices.id DESC LIMIT +?`,
      to?.id ?? null,
      limit,
    )
    .reverse();
}
