// What `done` points out about the work that it has just been given: tests that failed, and a branch without
// a change. Neither stops it, since a task such as a review rightly changes nothing.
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
  /**
   * True only if it is certain that the task has left no change, neither committed, uncommitted nor merged.
   */
  no_change: boolean;
}

type BranchVerdict = Pick<FinishedWork, "base" | "no_change">;

const NO_VERDICT: BranchVerdict = { base: null, no_change: false };

export async function checkFinishedWork(
  workspace: Workspace,
  task: Task,
  head: string | undefined,
): Promise<FinishedWork> {
  const { repository, config } = workspace;
  if (!repository) return { last_check: null, ...NO_VERDICT };
  const uncommitted = uncommittedPaths(repository, config, "all");
  // The task is done by now, so a fault of git must not make the call look as if it had failed.
  const { base, no_change } = await ScratchGit.use(repository, (git) =>
    checkBranch(workspace, git, task),
  ).catch(() => NO_VERDICT);
  return {
    last_check: lastTestRunView(workspace, repository, { head, uncommitted }),
    base,
    no_change: no_change && uncommitted.length === 0,
  };
}

async function checkBranch(workspace: Workspace, git: ScratchGit, task: Task): Promise<BranchVerdict> {
  const worktrees = await listWorktrees(git);
  const own = worktrees.find(({ gitDir }) => gitDir === git.repository.gitDir);
  const bases = await BaseFinder.of(git, worktrees);
  const base = own && (await bases.baseOf(own, workspace.config.settings["conflicts.base"]));
  if (!base) return NO_VERDICT;
  const beganAtMs = workBeganAtMs(workspace, task, own);
  return {
    base: base.name,
    no_change: !isOnBase(own, base) && (await hasNoCommittedChange(git, own, base, beganAtMs)),
  };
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
  // The base contains HEAD both when nothing was committed and when all was merged. Only the reflog tells
  // which.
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
