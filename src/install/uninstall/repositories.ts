// Finds what waysign has left in the user's repositories, for `uninstall`.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { outboxCounts } from "../../../coord/outbox.ts";
import { SETUPS } from "../../../hooks/setups.ts";
import { WaysignError } from "../../core/errors.ts";
import { withoutGitLocation } from "../../core/git/git.ts";
import { findRepository, type Repository } from "../../core/git/repository.ts";
import { knownRepositories } from "../../core/workspace/known-repositories.ts";
import { switchFile, switchState } from "../../core/workspace/switch.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { currentBoard } from "../doctor/local.ts";
import type { PlannedChange } from "../init/change.ts";
import { connectionOf } from "../init/hosts.ts";
import { isInUse, undoInRepository } from "../init/plan.ts";
import { PreexistingEmpties } from "../init/preexisting-empties.ts";
import type { StoredData } from "./data.ts";

export interface RepositoryTraces {
  worktree: string;
  changes: PlannedChange[];
  stored: StoredData[];
  unsentEvents: number;
  /** Whether it has files from `init --project`. They belong to the team, so `uninstall` leaves them. */
  hasProjectFiles: boolean;
}

/** Covers the caller's repository, the recorded ones and those in `named`, each once. */
export async function findTraces(
  workspace: Workspace,
  named: readonly string[],
): Promise<RepositoryTraces[]> {
  const { caller, folders, repository: here } = workspace;
  const env = { ...withoutGitLocation(caller.env), WAYSIGN_BOARD: undefined };
  const repositoryAt = (path: string): Repository => {
    const folder = resolve(caller.cwd, path);
    const found = existsSync(folder) && findRepository(folder, env);
    if (found) return found;
    throw new WaysignError("no_repository", {
      message: `${folder} is in no git repository.`,
      next: "Nothing changed. Name a worktree, or leave it out.",
    });
  };
  const all = [...knownRepositories(folders, env), ...named.map(repositoryAt), ...(here ? [here] : [])];
  const distinct = new Map(all.map((repository) => [repository.commonDir, repository]));
  const opened = [...distinct.values()].map((repository) => Workspace.open({ ...caller, env, repository }));
  return (await Promise.all(opened)).map(tracesIn);
}

function tracesIn(workspace: Workspace): RepositoryTraces {
  const repository = workspace.requireRepository();
  const empties = new PreexistingEmpties(workspace.folders);
  const board = { path: workspace.boardFolder, what: "a board: tasks, mail and reservations" };
  const off = { path: switchFile(repository), what: "your setting that waysign is off there" };
  return {
    worktree: repository.worktree,
    changes: undoInRepository(workspace, empties),
    stored: [...(existsSync(board.path) ? [board] : []), ...(switchState(repository) === "off" ? [off] : [])],
    unsentEvents: unsentEvents(workspace),
    hasProjectFiles: SETUPS.some((host) => isInUse(connectionOf(workspace, host, "project", empties))),
  };
}

function unsentEvents(workspace: Workspace): number {
  try {
    const board = currentBoard(workspace);
    return board ? outboxCounts(board).pending : 0;
  } catch {
    // A damaged board must not prevent an uninstall.
    return 0;
  } finally {
    workspace.close();
  }
}
