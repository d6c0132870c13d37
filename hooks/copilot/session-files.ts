// The files that Copilot CLI keeps for each session. A subagent uses its parent's.
import { join } from "node:path";
import type { Payload, StoredTodos } from "../event.ts";
import type { Variables } from "../setup.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { parseObject } from "../shared/payload.ts";

/** Enough for a turn's last reply, and the few short rows that follow it. */
const LAST_ROWS_BYTES_MAX = 256 * 1024;

/** An item that is `blocked` has yet to be done. */
const TODOS_QUERY = `
  SELECT id, title AS text,
    CASE status WHEN 'in_progress' THEN 'doing' WHEN 'done' THEN 'done' ELSE 'pending' END AS status
  FROM todos ORDER BY rowid`;

export const userFolder = (env: Variables, home: string): string =>
  env.COPILOT_HOME || join(home, ".copilot");

export const transcriptOf = (session: string): string => sessionFile(session, "events.jsonl");

/** The agent changes its to-do list with any SQL that it likes, so only the table shows the result. */
export function storedTodosOf(session: string): StoredTodos {
  return { database: sessionFile(session, "session.db"), query: TODOS_QUERY };
}

/** A row that is cut off, at either end of what is read, is empty. */
export function lastRowsOf(transcript: string): Payload[] {
  return readFileEnd(transcript, LAST_ROWS_BYTES_MAX)?.trimEnd().split("\n").map(parseObject) ?? [];
}

/** A hook has the host's environment. */
function sessionFile(session: string, name: string): string {
  return join(userFolder(process.env, process.env.HOME ?? ""), "session-state", session, name);
}
