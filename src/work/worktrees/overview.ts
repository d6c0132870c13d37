// Puts together what `waysign worktrees` shows: each worktree's facts, what stands in the way of merging it,
// and the order.
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Context } from "../../core/operations/context.ts";
import { liveAgents, recordScan } from "../radar/announce.ts";
import { type Conflict, workingSides } from "../radar/conflict.ts";
import { scan } from "../radar/scan.ts";
import type { Survey } from "../radar/survey.ts";
import { conflictView } from "../radar/views.ts";
import { taskView } from "../tasks/views.ts";
import { gatherFacts, type WorktreeFacts } from "./facts.ts";
import { lostTasks, type StrandedTask, strandedTasks } from "./left-work.ts";
import { mergeOrder } from "./merge-order.ts";
import { rivalsOf, withObstacles } from "./readiness.ts";
import { placeTasks, prerequisitesOf } from "./tasks.ts";
import { type Need, type OtherBranch, refOf, type WorktreeView } from "./views.ts";

export interface Overview {
  worktrees: WorktreeView[];
  /** The branches that have commits to merge, first to last. A detached worktree is named by its commit. */
  merge_order: string[];
  other_branches: OtherBranch[];
}

export async function overviewOf(context: Context, survey: Survey): Promise<Overview> {
  const { board, workspace, report } = context;
  const conflicts = await conflictsIn(context, survey);
  const facts = await gatherFacts(workspace, survey, report.progress);

  const tasks = placeTasks(board, survey);
  const stranded = await strandedTasks(board, survey, tasks);
  const lost = lostTasks(board, survey, tasks);
  const withWork = facts.filter(
    ({ state, dirty }) => state === "unmerged" || state === "missing" || (state !== "base" && dirty),
  );
  const prerequisites = await prerequisitesOf(
    board,
    survey,
    tasks,
    withWork.map(({ path }) => path),
    stranded.map(({ task }) => task),
  );
  const agents = liveAgents(board);
  const worktrees = withObstacles(
    facts.map((own) => ({
      ...own,
      tasks: tasks.filter(({ worktree }) => worktree === own.path).map(taskView),
      lost_tasks: lost.get(own.path) ?? [],
      conflicts: conflicts
        .filter((conflict) => workingSides(conflict).some(({ worktree }) => worktree === own.path))
        .map((conflict) => conflictView(conflict, agents)),
      needs: [...(prerequisites.get(own.path) ?? []), ...foundationsOf(survey, own, facts)],
    })),
  );
  return { worktrees, merge_order: orderOf(worktrees), other_branches: branchesOf(stranded) };
}

function branchesOf(stranded: readonly StrandedTask[]): OtherBranch[] {
  return [...new Set(stranded.map(({ branch }) => branch))].map((branch) => ({
    branch,
    tasks: stranded.flatMap((one) => (one.branch === branch ? taskLabel(one.task.number) : [])),
  }));
}

/** All else that is shown needs no trial merge, so a git that is too old for those only earns a warning. */
async function conflictsIn(context: Context, survey: Survey): Promise<Conflict[]> {
  try {
    const found = await scan(survey, context.report.progress);
    ifWritable(() => recordScan(context.board, found));
    return found.conflicts;
  } catch (error) {
    if (!(error instanceof WaysignError && error.code === "git_failed")) throw error;
    context.warn(`Conflicts and squashed branches are not shown. ${error.message} ${error.next}`);
    return [];
  }
}

/** The unmerged worktrees on whose commits this one builds: it contains them, or that branch is its base. */
function foundationsOf({ graph }: Survey, own: WorktreeFacts, all: readonly WorktreeFacts[]): Need[] {
  const isBelow = ({ head, branch }: WorktreeFacts): boolean =>
    branch === own.base ||
    (head !== null && own.head !== null && head !== own.head && graph.ahead(head, own.head) === 0);
  return all
    .filter((other) => own.state === "unmerged" && other.state === "unmerged" && isBelow(other))
    .map(({ path }) => ({ task: null, worktree: path }));
}

function orderOf(worktrees: readonly WorktreeView[]): string[] {
  const candidates = worktrees
    .filter(({ state }) => state === "unmerged")
    .map((view) => ({
      ref: refOf(view),
      path: view.path,
      after: view.needs.flatMap(({ worktree }) => worktree ?? []),
      isReady: view.obstacles.length === 0,
      rivals: rivalsOf(view).size,
    }));
  return [...new Set(mergeOrder(candidates).map(({ ref }) => ref))];
}
