// The conflicts that the last scan found, as stored on the board, and the record of which were announced to
// whom.

import { type Agent, sessionOf } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { defineFact } from "../../../coord/facts.ts";
import { CONFLICT_REMEMBERED_MS } from "./limits.ts";

export interface ConflictSide {
  /** Null for a base branch that no worktree has checked out. */
  worktree: string | null;
  branch: string | null;
}

/** Why a conflict is listed but not announced by mail. docs/board.md explains each reason. */
export type QuietReason = "lock_file" | "generated" | "filtered" | "merged" | "no_agent";

export interface Conflict {
  path: string;
  sides: [ConflictSide, ConflictSide];
  /**
   * True for a conflict with the first side's base branch. The second side is then that branch, or a worktree
   * that has it checked out.
   */
  withBase: boolean;
  quiet: QuietReason | null;
}

export const lastScanAtMs = defineFact<number>("radar scan");

/** Returns the conflicts that the last scan found. */
export function storedConflicts(board: Board): Conflict[] {
  const rows = board.all<{ conflict: string }>("SELECT conflict FROM conflicts ORDER BY rowid");
  return rows.map(({ conflict }) => JSON.parse(conflict) as Conflict);
}

export function replaceConflicts(board: Board, conflicts: readonly Conflict[]): void {
  board.run("DELETE FROM conflicts");
  for (const conflict of conflicts) {
    board.run(
      "INSERT OR REPLACE INTO conflicts (key, conflict) VALUES (?, ?)",
      conflictKey(conflict),
      JSON.stringify(conflict),
    );
  }
}

/**
 * Renews the announcements of stored conflicts, and deletes those whose conflict has been gone for
 * `CONFLICT_REMEMBERED_MS`. The delay keeps a conflict that a stash hid briefly from being announced again.
 */
export function expireAnnouncements(board: Board, agents: readonly Agent[], nowMs: number): void {
  const keys = storedConflicts(board).flatMap((conflict) =>
    workingSides(conflict)
      .flatMap((side) => agentsOn(agents, side))
      .map((agent) => announcementKey(conflict, agent)),
  );
  const sql = "UPDATE announced_conflicts SET seen_at = ? WHERE key IN (SELECT value FROM json_each(?))";
  board.run(sql, nowMs, JSON.stringify([...new Set(keys)]));
  board.run("DELETE FROM announced_conflicts WHERE seen_at < ?", nowMs - CONFLICT_REMEMBERED_MS);
}

/**
 * Records that a conflict is announced to an agent. Returns false if its session was notified of it before.
 */
export function markAnnounced(board: Board, conflict: Conflict, agent: Agent, nowMs: number): boolean {
  const sql = "INSERT OR IGNORE INTO announced_conflicts (key, seen_at) VALUES (?, ?)";
  return board.run(sql, announcementKey(conflict, agent), nowMs) > 0;
}

/** Returns the sides whose agents must act. In a conflict with a base branch, that is only the first side. */
export function workingSides({ sides, withBase }: Conflict): ConflictSide[] {
  return withBase ? [sides[0]] : sides;
}

/**
 * False for a conflict that one side has only inherited from its base branch, with which it is listed too.
 */
export const isOwnWork = ({ quiet }: Pick<Conflict, "quiet">): boolean => quiet !== "merged";

export function agentsOn(agents: readonly Agent[], { worktree }: ConflictSide): Agent[] {
  return agents.filter((agent) => worktree !== null && agent.worktree === worktree);
}

/**
 * The key leaves out the other side, so a session is notified of a path once, however many others change it.
 */
function announcementKey({ path, withBase }: Conflict, agent: Agent): string {
  return JSON.stringify([path, withBase, agent.worktreeId, sessionOf(agent)]);
}

export function conflictKey(conflict: Conflict): string {
  return JSON.stringify([
    conflict.path,
    ...workingSides(conflict)
      .map(({ worktree }) => worktree)
      .sort(),
  ]);
}
