// The board keeps only the present state of agents and conflicts. The history keeps their changes, so that
// the timeline can still show an end after the agent has come back, and a conflict after it has gone.
import type { Board } from "./board.ts";
import { HISTORY_ROWS_MAX } from "./limits.ts";

export type EndCause = "session_ended" | "left" | "host_died" | "worktree_removed";

export type HistoryEvent = { agent: string; atMs: number } & (
  | { kind: "end"; cause: EndCause }
  | { kind: "resume" }
  | {
      kind: "conflict" | "conflict_gone";
      /** The two sides, by their branches, or by their folders if they have none. */
      between: string[];
      /** The first few of the `files` paths that conflict. */
      paths: string[];
      files: number;
    }
);

/** Which part of the past to read: the latest `limit` events of these kinds, from `sinceMs` on. */
export interface HistoryQuery {
  kinds: readonly string[];
  sinceMs: number;
  limit: number;
}

export function addToHistory(board: Board, { atMs, kind, agent, ...details }: HistoryEvent): void {
  board.write(() => {
    const sql = "INSERT INTO history (at, kind, agent, details) VALUES (?, ?, ?, ?)";
    board.run(sql, atMs, kind, agent, JSON.stringify(details));
    board.run("DELETE FROM history WHERE id <= last_insert_rowid() - ?", HISTORY_ROWS_MAX);
  });
}

/** Returns the events newest first. */
export function readHistory(board: Board, query: HistoryQuery): HistoryEvent[] {
  const rows = board.all<{ details: string }>(
    `SELECT at AS atMs, kind, agent, details FROM history
     WHERE at >= :sinceMs AND kind IN (SELECT value FROM json_each(:kinds))
     ORDER BY at DESC, id DESC LIMIT +:limit`,
    { ...query, kinds: JSON.stringify(query.kinds) },
  );
  return rows.map(({ details, ...row }) => ({ ...row, ...JSON.parse(details) }));
}
