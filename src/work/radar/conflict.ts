import type { Agent } from "../../../coord/agents/agent.ts";
import { sessionOf } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { CONFLICT_REMEMBERED_MS } from "./limits.ts";

export interface Side {
  /** Null for a base branch that no worktree has checked out. */
  worktree: string | null;
  branch: string | null;
}

/** Why a conflict is listed and never announced. */
export type Quiet = "lock_file" | "generated" | "filtered" | "merged" | "no_agent";

export interface Conflict {
  path: string;
  sides: [Side, Side];
  /** The second side is the first one's base branch, or a worktree that has it checked out and adds nothing here. */
  withBase: boolean;
  quiet: Quiet | null;
}

/** What the last pass found. */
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

/** Forgets announcements whose conflict has been gone for long. One that a stash hid for a moment is no news. */
export function ageAnnouncements(board: Board, agents: readonly Agent[], nowMs: number): void {
  const keys = storedConflicts(board).flatMap((conflict) =>
    workingSides(conflict)
      .flatMap((side) => agentsOn(agents, side))
      .map((agent) => announcementKey(conflict, agent)),
  );
  const sql = "UPDATE announced_conflicts SET seen_at = ? WHERE key IN (SELECT value FROM json_each(?))";
  board.run(sql, nowMs, JSON.stringify([...new Set(keys)]));
  board.run("DELETE FROM announced_conflicts WHERE seen_at < ?", nowMs - CONFLICT_REMEMBERED_MS);
}

/** Returns false when that agent has heard of it already. */
export function markAnnounced(board: Board, conflict: Conflict, agent: Agent, nowMs: number): boolean {
  const sql = "INSERT OR IGNORE INTO announced_conflicts (key, seen_at) VALUES (?, ?)";
  return board.run(sql, announcementKey(conflict, agent), nowMs) > 0;
}

/** Those whose agents have something to do about it. */
export function workingSides({ sides, withBase }: Conflict): Side[] {
  return withBase ? [sides[0]] : sides;
}

export function agentsOn(agents: readonly Agent[], { worktree }: Side): Agent[] {
  return agents.filter((agent) => worktree !== null && agent.worktree === worktree);
}

/** A session hears of a path in its worktree once, however many others come to change it too. */
function announcementKey({ path, withBase }: Conflict, agent: Agent): string {
  return JSON.stringify([path, withBase, agent.worktreeId, sessionOf(agent)]);
}

function conflictKey(conflict: Conflict): string {
  return JSON.stringify([
    conflict.path,
    ...workingSides(conflict)
      .map(({ worktree }) => worktree)
      .sort(),
  ]);
}
