// Finds work that is easily overlooked: finished tasks on branches that no worktree has checked out, and
// commits for a task that another worktree has taken over.
import type { Board } from "../../../coord/board.ts";
import { lineOfStatus, logOf } from "../../../coord/tasks/log.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { SECOND } from "../../core/time/duration.ts";
import { branchTimes } from "../radar/git/branch-point.ts";
import type { Survey } from "../radar/survey.ts";
import { PREREQUISITE_CHECKS } from "../tasks/limits.ts";
import { missingWork } from "../tasks/unmerged-work.ts";
import type { PlacedTask } from "./tasks.ts";

/** A finished task whose work the base lacks, and whose branch no worktree has checked out. */
export interface StrandedTask {
  task: PlacedTask;
  branch: string;
}

/**
 * A branch that was deleted has almost always been merged, so only those that remain count. Each may need a
 * check for a squashed copy, so only the latest few are looked at.
 */
export async function strandedTasks(
  board: Board,
  { git, subjects }: Survey,
  tasks: readonly PlacedTask[],
): Promise<StrandedTask[]> {
  const target = subjects.find(({ base }) => base)?.base?.commit;
  const unplaced = tasks.filter(({ status, worktree }) => status === "done" && worktree === null);
  if (!target || unplaced.length === 0) return [];
  const listing = ["for-each-ref", `--no-merged=${target}`, "--format=%(refname:lstrip=2)", "refs/heads"];
  const unmerged = new Set((await git.find(listing))?.split("\n"));
  const latest = unplaced
    .flatMap((task) => {
      const { branch, atMs = 0 } = lineOfStatus(board, task) ?? {};
      return branch && unmerged.has(branch) ? { task, branch, atMs } : [];
    })
    .sort((a, b) => a.atMs - b.atMs)
    .slice(-PREREQUISITE_CHECKS.squashes);
  const asked = latest.map(({ task }) => task);
  const missing = await missingWork(board, git.repository, asked, { target });
  return latest.filter(({ task }) => missing.some((one) => one.task === task));
}

/**
 * Returns, by the path of each worktree, the tasks for which it made its last commit and that have since gone
 * to another worktree. They do not count if that one builds on the commit.
 */
export function lostTasks(
  board: Board,
  { git, graph, subjects }: Survey,
  tasks: readonly PlacedTask[],
): Map<string, string[]> {
  const terms = tasks
    .filter(({ fence }) => fence > 1)
    .flatMap((task) => {
      const claims = logOf(board, task).filter(({ kind }) => kind === "claimed");
      return claims.slice(1).map((next, index) => ({ task, claim: claims[index], untilMs: next.atMs }));
    });
  const headAt = new Map(subjects.map(({ worktree: { path, head } }) => [path, head]));

  return new Map(
    subjects.map(({ worktree }) => {
      const { path, branch, head } = worktree;
      const { committedAtMs = 0 } = branchTimes(git.repository.commonDir, worktree);
      const lost = terms.filter(({ task, claim, untilMs }) => {
        if (claim?.worktree !== path || claim.branch !== branch || task.worktree === path) return false;
        const successor = headAt.get(task.worktree ?? "");
        const isBuiltOn = successor !== undefined && graph.ahead(head, successor) === 0;
        return !isBuiltOn && claim.atMs < committedAtMs + SECOND && committedAtMs <= untilMs;
      });
      // The reflog has whole seconds, and an agent may commit, finish and claim again within one.
      const isFinished =
        lost.length > 0 &&
        tasks.some((task) => task.worktree === path && lineOfStatus(board, task)?.head === head);
      return [path, isFinished ? [] : [...new Set(lost.map(({ task }) => taskLabel(task.number)))]];
    }),
  );
}
