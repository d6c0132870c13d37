// What `done` points out about the work that it has just been given: tests that failed, and a branch without a
// change. Neither stops it, since a task such as a review rightly changes nothing.
import { lastFinishedAtMs } from "../../../coord/tasks/history.ts";
import { logOf } from "../../../coord/tasks/log.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { ScratchGit } from "../../core/git/scratch.ts";
import { SECOND } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type BaseBranch, BaseFinder, isOnBase } from "../radar/git/bases.ts";
import { branchTimes } from "../radar/git/branch-point.ts";
import { type ListedWorktree, listWorktrees } from "../radar/git/worktrees.ts";
import { lastTestRunView, type TestRunView } from "../test-runs/views.ts";
import { uncommittedPaths } from "./unmerged-work.ts";

export interface FinishedWork {
  last_check: TestRunView | null;
  base: string | null;
  /** True only if it is certain that the task has left no change, neither committed, uncommitted nor merged. */
  no_change: boolean;
}

const UNKNOWN: FinishedWork = { last_check: null, base: null, no_change: false };

export async function checkFinishedWork(workspace: Workspace, task: Task): Promise<FinishedWork> {
  const { repository, config } = workspace;
  if (!repository || repository.worktree === repository.gitDir) return UNKNOWN;
  const check = async (git: ScratchGit): Promise<FinishedWork> => {
    const worktrees = await listWorktrees(git);
    const own = worktrees.find(({ gitDir }) => gitDir === repository.gitDir);
    const base =
      own && (await (await BaseFinder.of(git, worktrees)).baseOf(own, config.settings["conflicts.base"]));
    const uncommitted = uncommittedPaths(repository, config, "all");
    const mayBeEmpty = own && base && !isOnBase(own, base) && uncommitted.length === 0;
    return {
      last_check: lastTestRunView(workspace, repository, { head: own?.head, uncommitted }),
      base: base?.name ?? null,
      no_change: mayBeEmpty
        ? await hasNoCommittedChange(git, own, base, workBeganAtMs(workspace, task, own))
        : false,
    };
  };
  // The task is done by now, so a fault of git must not make the call look as if it had failed.
  return ScratchGit.use(repository, check).catch(() => UNKNOWN);
}

async function hasNoCommittedChange(
  git: ScratchGit,
  worktree: ListedWorktree,
  base: BaseBranch,
  beganAtMs: number,
): Promise<boolean> {
  const { head } = worktree;
  const fork = await git.find(["merge-base", base.commit, head]);
  if (fork !== head)
    return fork !== undefined && (await git.run(["diff-tree", "--quiet", fork, head])).status === 0;
  // The base contains HEAD both when nothing was committed and when all was merged. Only the reflog tells which.
  const { committedAtMs = Number.NEGATIVE_INFINITY } = branchTimes(git.repository.commonDir, worktree);
  return base.start !== undefined && committedAtMs + SECOND <= beganAtMs;
}

/**
 * From when on a commit may belong to this task. Agents often work first and claim later, so that is from the
 * end of the worktree's previous task, unless this one was claimed before that.
 */
function workBeganAtMs({ board }: Workspace, task: Task, { path }: ListedWorktree): number {
  const claimedAtMs = logOf(board, task).find(({ kind }) => kind === "claimed")?.atMs ?? 0;
  return Math.min(claimedAtMs, lastFinishedAtMs(board, path, task));
}
