// Finds the worktree in which each task was worked on, and so which worktrees need which through
// prerequisites.
import { listedAgents } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { type TaskPlace, taskPlaces } from "../../../coord/tasks/history.ts";
import { allTasks, type Task, taskLabel } from "../../../coord/tasks/task.ts";
import { branchTimes } from "../radar/git/branch-point.ts";
import { type RegisteredWorktree, readableAmong } from "../radar/git/worktrees.ts";
import type { Survey } from "../radar/survey.ts";
import { PREREQUISITE_CHECKS } from "../tasks/limits.ts";
import { missingWork } from "../tasks/unmerged-work.ts";
import { reachable } from "./merge-order.ts";
import type { Need } from "./views.ts";

export interface PlacedTask extends Task {
  /** Null if nobody has claimed it, it was cancelled, or its worktree is gone. */
  worktree: string | null;
}

/** A held task is where its holder is now. Any other is on the branch where its last holder left it. */
export function placeTasks(board: Board, { git, registered }: Survey): PlacedTask[] {
  const createdAtMs = new Map(
    readableAmong(registered).map((one) => [
      one.path,
      branchTimes(git.repository.commonDir, one).createdAtMs,
    ]),
  );
  const isAt = ({ path, branch }: RegisteredWorktree, place: TaskPlace): boolean =>
    (branch && place.branch ? branch === place.branch : path === place.worktree) &&
    // An earlier line is about another branch, which had the same name and was deleted.
    place.atMs >= (createdAtMs.get(path) ?? 0);

  return board.read(() => {
    const places = taskPlaces(board);
    const holders = new Map(listedAgents(board).map(({ id, worktree }) => [id, worktree]));
    return allTasks(board).map((task) => {
      const place = task.cancelled ? undefined : places.get(task.uid);
      const left = place && registered.find((worktree) => isAt(worktree, place));
      return { ...task, worktree: holders.get(task.holderId ?? "") ?? left?.path ?? null };
    });
  });
}

/**
 * Returns, for each of the worktrees at `paths`, the prerequisites of its tasks that lie elsewhere and that
 * its base branch lacks. Prerequisites of prerequisites count too. `stranded` are the finished tasks that are
 * unmerged although no worktree has them.
 */
export async function prerequisitesOf(
  board: Board,
  { git, subjects }: Survey,
  tasks: readonly PlacedTask[],
  paths: readonly string[],
  stranded: readonly PlacedTask[],
): Promise<Map<string, Need[]>> {
  const byUid = new Map(tasks.map((task) => [task.uid, task]));
  const before = ({ prerequisites }: Task): PlacedTask[] =>
    prerequisites.flatMap(({ uid }) => byUid.get(uid) ?? []);
  const wanted = subjects.flatMap(({ worktree: { path, head }, base }) => {
    if (!base || !paths.includes(path)) return [];
    const all = reachable(
      tasks.filter(({ worktree }) => worktree === path),
      before,
    );
    return {
      path,
      head,
      target: base.commit,
      elsewhere: [...all].filter(({ worktree }) => worktree !== path),
    };
  });

  // Git is asked once for each base, and not for each worktree.
  const lacking = new Map<string, Set<string>>();
  for (const target of new Set(wanted.map((one) => one.target))) {
    const asked = new Set(wanted.flatMap((one) => (one.target === target ? one.elsewhere : [])));
    const placed = [...asked].filter(({ worktree }) => worktree !== null && paths.includes(worktree));
    const options = { target, squashChecksMax: PREREQUISITE_CHECKS.squashes };
    const missing = await missingWork(board, git.repository, placed, options);
    lacking.set(target, new Set(missing.map(({ task }) => task.uid)));
  }
  const needs = new Map<string, Need[]>();
  for (const { path, head, target, elsewhere } of wanted) {
    // A worktree that contains stranded work brings it along, and so need not wait for it.
    const left = elsewhere.filter((task) => stranded.includes(task));
    const absent = await missingWork(board, git.repository, left, { target: head });
    const isNeeded = (task: PlacedTask): boolean | undefined =>
      task.status !== "done" || lacking.get(target)?.has(task.uid) || absent.some((one) => one.task === task);
    needs.set(
      path,
      elsewhere.filter(isNeeded).map(({ number, worktree }) => ({ task: taskLabel(number), worktree })),
    );
  }
  return needs;
}
