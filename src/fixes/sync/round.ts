import type { Board } from "../../../coord/board.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { type SyncState, syncState } from "../../knowledge/sync-state.ts";

/** What the push and pull steps of one sync share, once the board is bound to its knowledge base. */
export interface SyncRound {
  board: Board;
  knowledge: Knowledge;
  /** The sync state at the start of the round. */
  state: SyncState;
  projectId: string;
  warnings: string[];
  progress?: Progress;
  signal?: AbortSignal;
}

/**
 * Runs `step` in a transaction and stores the sync state that it returns. Returns false, and does nothing, if
 * another process has made the board start over since the round began.
 */
export function advanceSyncState(
  { board, state }: SyncRound,
  step: (current: SyncState) => Partial<SyncState>,
): boolean {
  return board.write(() => {
    const current = syncState.read(board);
    if (current?.boardId !== state.boardId) return false;
    syncState.write(board, { ...current, ...step(current) });
    return true;
  });
}
