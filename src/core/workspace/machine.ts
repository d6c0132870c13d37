import type { Machine } from "../../../coord/runtime.ts";
import { locateWorktree } from "../git/worktree-id.ts";
import { hasDied, thisScope } from "../system/machine.ts";

/** What the board may ask about this machine: whether a process has died, and where a worktree is. */
export function machineOf(boardFolder: string): Machine {
  return {
    scope: thisScope,
    hasDied,
    locateWorktree: (id, lastPath) => locateWorktree(boardFolder, id, lastPath),
  };
}
