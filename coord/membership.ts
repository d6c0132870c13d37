// Whether a board shares its tasks, and how far its copy of the team's list goes. This is the board's state and
// not a caller's setting, so that no caller can claim on its own what all others claim from the team.
import type { Board } from "./board.ts";
import { defineFact } from "./facts.ts";
import { randomId } from "./ids.ts";

/** How far a board's copy goes. */
export interface Cursor {
  listId: string | null;
  changeNumber: number;
}

export interface Membership {
  isOn: boolean;
  /** A variable turned it on, which hooks and MCP servers may not be given. */
  isByVariable: boolean;
  boardKey: string;
  cursor: Cursor;
  /** Counts how often the copy has started over. An answer to an earlier generation's request is dropped. */
  generation: number;
  /** When the copy was last brought up to date, and the stamp of the roster that went along. */
  last?: { atMs: number; rosterStamp: string };
  isReadOnly?: boolean;
  /** Set while the list cannot be reached. */
  failure?: { atMs: number; tookMs: number; isOutage: boolean; message: string };
}

const membership = defineFact<Membership>("shared tasks");

/** Undefined while the board does not share its tasks. */
export function membershipOf(board: Board): Membership | undefined {
  const known = membership.read(board);
  return known?.isOn ? known : undefined;
}

export const isSharing = (board: Board): boolean => membershipOf(board) !== undefined;

export function updateMembership(board: Board, change: Partial<Membership>): void {
  board.write(() => {
    const known = membership.read(board);
    if (known) membership.write(board, { ...known, ...change });
  });
}

/** A board that has shared before goes on where it stopped. Its tasks go along at the next exchange. */
export function startSharing(board: Board, { isByVariable }: Pick<Membership, "isByVariable">): void {
  board.write(() => {
    const known = membership.read(board) ?? { boardKey: randomId(), cursor: NO_CURSOR, generation: 0 };
    membership.write(board, { ...known, isOn: true, isByVariable });
  });
}

/** The board keeps its copy of the tasks, and hears no more of the other boards' agents. */
export function stopSharing(board: Board): void {
  board.write(() => {
    updateMembership(board, { isOn: false, failure: undefined });
    startCopyOver(board);
    board.run("DELETE FROM reservations WHERE agent_id IN (SELECT id FROM agents WHERE remote IS NOT NULL)");
  });
}

const NO_CURSOR: Cursor = { listId: null, changeNumber: 0 };

/**
 * Presumes nothing of the list any more. The next exchanges fetch all of it, and then send whatever it lacks.
 */
export function startCopyOver(board: Board, change: Partial<Membership> = {}): void {
  board.write(() => {
    const generation = (membership.read(board)?.generation ?? 0) + 1;
    updateMembership(board, { cursor: NO_CURSOR, generation, last: undefined, ...change });
    board.run("UPDATE task_log SET sharing = 'local', was_shared = 1 WHERE sharing = 'shared'");
    board.run("UPDATE tasks SET is_shared = 0 WHERE is_shared");
    board.run("UPDATE plans SET is_shared = 0 WHERE is_shared");
    board.run("UPDATE agents SET remote = json_set(remote, '$.state', 'unknown') WHERE remote IS NOT NULL");
  });
}
