// Decides what stands in the way of merging each worktree.
import { isOwnWork } from "../radar/conflict.ts";
import { allNeeds } from "./merge-order.ts";
import type { Obstacle, WorktreeView } from "./views.ts";

type Unjudged = Omit<WorktreeView, "obstacles">;

/**
 * A worktree also has the obstacle "prerequisite" if any that it needs, even through others, is not ready.
 */
export function withObstacles(worktrees: readonly Unjudged[]): WorktreeView[] {
  const needs = allNeeds(
    worktrees.map(({ path, needs }) => ({ path, after: needs.flatMap(({ worktree }) => worktree ?? []) })),
  );
  const awaitsUnplacedTask = (view: Unjudged): boolean =>
    view.needs.some(({ worktree }) => worktree === null);
  const heldUp = worktrees.filter(
    (view) => view.state !== "unmerged" || ownObstacles(view).length > 0 || awaitsUnplacedTask(view),
  );
  return worktrees.map((view) => {
    const waits =
      awaitsUnplacedTask(view) || heldUp.some(({ path }) => path !== view.path && needs(view.path, path));
    const obstacles: Obstacle[] = waits ? [...ownObstacles(view), "prerequisite"] : ownObstacles(view);
    return { ...view, obstacles: view.state === "base" ? [] : obstacles };
  });
}

function ownObstacles(view: Unjudged): Obstacle[] {
  const { state, tasks, lost_tasks, last_check: tests, dirty, conflicts } = view;
  const hasWork = state === "unmerged" || Boolean(dirty);
  const obstacles: (Obstacle | false)[] = [
    tasks.some(({ status }) => status !== "done") && "unfinished_task",
    state === "unmerged" && lost_tasks.length > 0 && "lost_task",
    hasWork && tests?.passed === false && "failed_tests",
    hasWork && tests?.passed !== false && tests?.current === false && "outdated_tests",
    Boolean(dirty) && "uncommitted_work",
    conflicts.some((conflict) => conflict.default_branch && isOwnWork(conflict)) && "base_conflict",
  ];
  return obstacles.filter((obstacle) => obstacle !== false);
}

/** Returns the other worktrees with which this one conflicts, by path, each with the files concerned. */
export function rivalsOf({ path: own, conflicts }: Unjudged): Map<string, string[]> {
  const rivals = new Map<string, string[]>();
  for (const { path, worktrees } of conflicts.filter((one) => !one.default_branch && isOwnWork(one))) {
    const rival = worktrees.find((worktree) => worktree !== own) ?? own;
    rivals.set(rival, [...(rivals.get(rival) ?? []), path]);
  }
  return rivals;
}
