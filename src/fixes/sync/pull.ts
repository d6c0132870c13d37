// The pull step of a sync: fetches the project's and the global fixes that have changed, page by page, into
// the board's copy.

import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { PullCursors } from "../../knowledge/model/sync.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { storePulled } from "../board-copy/fixes/fix-copy.ts";
import { advanceSyncState, type SyncRound } from "./round.ts";

const PULL_FIXES_MAX = 500;

export async function pullAll(round: SyncRound): Promise<number> {
  const pulled =
    (await pullScope(round, "project", round.projectId)) + (await pullScope(round, "global", GLOBAL_SCOPE));
  advanceSyncState(round, () => ({ pulledAtMs: round.board.runtime.clock.now().wallMs }));
  return pulled;
}

async function pullScope(round: SyncRound, scope: keyof PullCursors, scopeId: string): Promise<number> {
  const { board, knowledge, state } = round;
  let pulled = 0;
  for (;;) {
    round.signal?.throwIfAborted();
    const { boardId, cursors, generation } = syncState.read(board) ?? state;
    if (boardId !== state.boardId) return pulled;
    const page = await knowledge.pull({ boardId, scopeId, after: cursors[scope], limit: PULL_FIXES_MAX });
    const last = page.changes.at(-1);
    if (!last) return pulled;
    let isStale = false;
    advanceSyncState(round, (current) => {
      // If the cursors were reset while the page was being fetched, it may hold fixes that have since been
      // erased. It is dropped and fetched again.
      isStale = current.generation !== generation;
      if (isStale) return {};
      pulled += storePulled(board, page);
      return {
        cursors: { ...current.cursors, [scope]: Math.max(current.cursors[scope], last.changeNumber) },
      };
    });
    if (!isStale && page.changes.length < PULL_FIXES_MAX) return pulled;
    round.progress?.(`Fetching fixes: ${pulled}`);
  }
}
