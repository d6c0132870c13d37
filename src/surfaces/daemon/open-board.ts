import { existsSync } from "node:fs";
import { boardFile } from "../../../coord/open.ts";
import { survivingFolder } from "../../core/git/repository.ts";
import { type Caller, Workspace } from "../../core/workspace/workspace.ts";
import type { DaemonJob } from "../../knowledge/daemon/paths.ts";

/**
 * Opens the workspace of a job's board, and runs `work` on it. Gives undefined if the board or its repository
 * has been deleted.
 */
export async function withJobBoard<T>(
  daemon: Caller,
  { board, worktree, commonDir }: DaemonJob,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T | undefined> {
  if (!existsSync(boardFile(board))) return undefined;
  const env = { ...daemon.env, WAYSIGN_BOARD: board };
  const cwd = commonDir === null ? daemon.cwd : survivingFolder(worktree, commonDir, env);
  if (!cwd) return undefined;
  const workspace = await Workspace.open({ cwd, env, ignoresRepository: commonDir === null });
  try {
    return await work(workspace);
  } finally {
    workspace.close();
  }
}
