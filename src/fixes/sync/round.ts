import type { Board } from "../../../coord/board.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { type SyncState, syncState } from "../../knowledge/sync-state.ts";

/** One sync of one board, once it is bound. */
export interface Round {
  board: Board;
  knowledge: Knowledge;
  /** As it was when the round began. */
  state: SyncState;
  projectId: string;
  warnings: string[];
  progress?: Progress;
  signal?: AbortSignal;
}

/** Stores one step, unless another process has made the board start over in the meantime. */
export function advance({ board, state }: Round, step: (current: SyncState) => Partial<SyncState>): boolean {
  return board.write(() => {
    const current = syncState.read(board);
    if (current?.boardId !== state.boardId) return false;
    syncState.write(board, { ...current, ...step(current) });
    return true;
  });
}
