// State that the hooks keep for each agent. Every hook is a new process, so whatever must last from one of
// the host's events to the next is saved on the board.
import type { Board } from "../board.ts";
import { type Agent, agentById } from "./agent.ts";

/** Which of the host's settings files a hook is installed in. */
export type InstalledFor = "user" | "project";

/**
 * A flag of the agent's session.
 * - greeting_due: the agent has not been shown its greeting yet.
 * - kept_going: its last attempt to stop was turned down to deliver mail, so the next one is let through.
 */
type SessionFlag = "greeting_due" | "kept_going";

/** The other values of a session, by their columns. The migration that adds them says what each means. */
interface SessionValues {
  transcript: string | null;
  has_begun: number;
  prompted_at: number;
  open_question: string | null;
  question_shown_at: number | null;
  reminded_at: number;
  offered_uid: string | null;
  offered_at: number;
  waiter: string | null;
}

/**
 * Returns when a hook last ran for the agent, and from which settings. With hooks in both the user's and the
 * project's settings every event arrives twice, and this is how the duplicate is recognised.
 */
export function lastHookCall(
  board: Board,
  agent: Agent,
): { installedFor: InstalledFor; atMs: number } | undefined {
  const sql = "SELECT installed_for AS installedFor, fired_at AS atMs FROM sessions WHERE agent_id = ?";
  return board.get(sql, agent.id);
}

interface HookCall {
  installedFor: InstalledFor;
  /** The value of WAYSIGN_AGENT in the host's environment. */
  inheritedName: string | undefined;
  /** Whether the session has had a turn. Undefined if this call does not show that. */
  hasBegun: boolean | undefined;
}

/** Records that a hook ran for the agent. The first such call also marks its greeting as due. */
export function recordHookCall(board: Board, agent: Agent, call: HookCall): void {
  const { installedFor, inheritedName = null, hasBegun } = call;
  board.write(({ wallMs }) =>
    board.run(
      `INSERT INTO sessions (agent_id, installed_for, fired_at, inherited_name, has_begun, greeting_due, kept_going)
       VALUES (:id, :installedFor, :wallMs, :inheritedName, coalesce(:hasBegun, 1), 1, 0)
       ON CONFLICT DO UPDATE SET installed_for = :installedFor, fired_at = :wallMs,
         inherited_name = :inheritedName, has_begun = coalesce(:hasBegun, has_begun)`,
      {
        id: agent.id,
        installedFor,
        wallMs,
        inheritedName,
        hasBegun: hasBegun === undefined ? null : Number(hasBegun),
      },
    ),
  );
}

/** Whether WAYSIGN_AGENT has this value in the environment of the agent's host. */
export function inheritsName(board: Board, agent: Agent, name: string): boolean {
  return (
    board.get("SELECT 1 FROM sessions WHERE agent_id = ? AND inherited_name = ?", agent.id, name) !==
    undefined
  );
}

export function lastHookCallByHost(board: Board): Map<string, number> {
  const rows = board.all<{ host: string; atMs: number }>(
    "SELECT host, max(fired_at) AS atMs FROM sessions JOIN agents ON agents.id = agent_id GROUP BY host",
  );
  return new Map(rows.map(({ host, atMs }) => [host, atMs]));
}

export function hasFlag(board: Board, agent: Agent, flag: SessionFlag): boolean {
  return board.number(`SELECT ${flag} FROM sessions WHERE agent_id = ?`, agent.id) === 1;
}

export function setFlag(board: Board, agent: Agent, flag: SessionFlag, value: boolean): void {
  board.run(`UPDATE sessions SET ${flag} = ? WHERE agent_id = ?`, Number(value), agent.id);
}

/** Undefined for an agent for which no hook has ever run. */
export function sessionValues(board: Board, agent: Agent): SessionValues | undefined {
  return board.get("SELECT * FROM sessions WHERE agent_id = ?", agent.id);
}

export function setSessionValues(board: Board, agent: Agent, values: Partial<SessionValues>): void {
  const assignments = Object.keys(values).map((column) => `${column} = :${column}`);
  board.run(`UPDATE sessions SET ${assignments} WHERE agent_id = :id`, { ...values, id: agent.id });
}

/**
 * Remembers the agent's old handle when its conversation is cleared (as with `/clear`), so that resuming that
 * conversation later continues the same agent.
 */
export function recordClearedSession(board: Board, { id, handle }: Agent): void {
  if (handle) board.run("INSERT OR REPLACE INTO cleared_sessions VALUES (?, ?)", handle, id);
}

export function agentOfClearedSession(board: Board, handle: string): Agent | undefined {
  const row = board.get<{ id: string }>(
    "SELECT agent_id AS id FROM cleared_sessions WHERE handle = ?",
    handle,
  );
  return row && agentById(board, row.id);
}
