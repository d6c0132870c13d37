// Puts the worktrees and their order of merging into words. The terminal and the page both show these.
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import { clip, oneLine, plural, shortList } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { isOwnWork } from "../radar/conflict.ts";
import type { TestRunView } from "../test-runs/views.ts";
import type { Overview } from "./overview.ts";
import { rivalsOf } from "./readiness.ts";
import { type Need, nameOf, type Obstacle, refOf, type WorktreeState, type WorktreeView } from "./views.ts";

/** One place in the order of merging. */
export interface MergeStep {
  view: WorktreeView;
  isReady: boolean;
  /** What is not known about its tests. */
  doubt: string | undefined;
  /** Sentences on why it is ready or not, and why it comes here. */
  reasons: string[];
}

export const ORDER_RULE = "prerequisites first, then the ready, then the fewest conflicts";

/** How many tasks, files or worktrees one sentence names. The JSON has them all. */
const NAMED_MAX = 3;
const COMMAND_SHOWN_CHARS_MAX = 60;

const NOTHING_TO_MERGE: Record<Exclude<WorktreeState, "unmerged" | "base">, string> = {
  merged: "Already merged",
  empty: "Nothing to merge",
  no_base: "No base branch to merge into",
  unborn: "No commit yet",
  missing: "The folder is missing",
  unreadable: "Could not be read",
};

export function mergeSteps({ worktrees, merge_order }: Overview): MergeStep[] {
  const order = merge_order.flatMap(
    (ref) => worktrees.find((view) => view.state === "unmerged" && refOf(view) === ref) ?? [],
  );
  return order.map((view, place) => ({
    view,
    isReady: view.obstacles.length === 0,
    doubt: doubtAbout(view.last_check),
    reasons: [
      ...view.obstacles.map((obstacle) => describeObstacle(obstacle, view)),
      view.last_check ? describeTests(view.last_check) : "",
      ...describeNeeds(view.needs, order.slice(place + 1), worktrees),
      ...describeRivals(view, order.slice(0, place), worktrees),
    ].filter(Boolean),
  }));
}

/** A sentence for each kind of branch or worktree that has no place in the order. */
export function leftOutOfOrder({ worktrees, other_branches }: Overview): string[] {
  const groups = [
    {
      label: "Not merged, and in no worktree",
      names: other_branches.map(({ branch, tasks }) => `${branch} (${firstFew(tasks)})`),
    },
    ...Object.entries(NOTHING_TO_MERGE).map(([state, label]) => ({
      label,
      names: worktrees.filter((view) => view.state === state).map(nameWithWork),
    })),
  ];
  return groups
    .filter(({ names }) => names.length > 0)
    .map(({ label, names }) => `${label}: ${names.join(", ")}.`);
}

/** Null for a worktree that could not be read. */
export function conflictingFiles({ dirty, conflicts }: WorktreeView): number | null {
  return dirty === null ? null : new Set(conflicts.filter(isOwnWork).map(({ path }) => path)).size;
}

export function openTasksFirst({ tasks }: WorktreeView): string[] {
  return tasks
    .toSorted((a, b) => Number(a.status === "done") - Number(b.status === "done"))
    .map(({ id }) => id);
}

export function testVerdict({ passed, current }: TestRunView): "failed" | "outdated" | "passed" | "unknown" {
  if (passed === false) return "failed";
  if (current === false) return "outdated";
  return passed ? "passed" : "unknown";
}

function nameWithWork(view: WorktreeView): string {
  return view.dirty ? `${nameOf(view)} (but ${plural(view.dirty, "uncommitted file")})` : nameOf(view);
}

function doubtAbout(run: TestRunView | null): string | undefined {
  if (!run) return "no test run seen";
  return run.passed === null ? "test result unknown" : undefined;
}

function describeObstacle(obstacle: Obstacle, view: WorktreeView): string {
  const { tasks, lost_tasks, dirty, conflicts, base } = view;
  if (obstacle === "lost_task")
    return `Its last commit was for ${firstFew(lost_tasks)}, which was taken over unfinished.`;
  if (obstacle === "uncommitted_work") return `It has ${plural(dirty ?? 0, "uncommitted file")}.`;
  if (obstacle === "unfinished_task") {
    const open = tasks.filter(({ status }) => status !== "done");
    return `Not finished: ${firstFew(open.map(({ id, status, holder }) => `${id} (${holder ?? status})`))}.`;
  }
  if (obstacle !== "base_conflict") return "";
  const paths = conflicts.filter((one) => one.default_branch && isOwnWork(one)).map(({ path }) => path);
  return `It conflicts with ${base} in ${fileList(paths)}.`;
}

function describeTests(run: TestRunView): string {
  const command = JSON.stringify(clip(oneLine(run.command), COMMAND_SHOWN_CHARS_MAX));
  const age = formatAge(run.at);
  const ran =
    run.passed === null
      ? `${command} ran ${age}, with a result that its output did not show`
      : `${command} ${run.passed ? "passed" : "failed"} ${age}`;
  if (run.current === null) return `${ran}. Whether files have changed since is not known.`;
  return run.current ? `${ran}.` : `${ran}. Files have changed since.`;
}

function describeNeeds(
  needs: readonly Need[],
  later: readonly WorktreeView[],
  all: readonly WorktreeView[],
): string[] {
  return [...new Set(needs.map(({ worktree }) => worktree))].map((path) => {
    const tasks = firstFew(needs.flatMap(({ task, worktree }) => (worktree === path && task) || []));
    const other = all.find((view) => view.path === path);
    if (!other) return `It waits for ${tasks}, which no worktree has.`;
    const reason = tasks ? `needs ${tasks} from ${nameOf(other)}` : `builds on ${nameOf(other)}`;
    if (later.includes(other)) return `It ${reason}, which needs it in turn. Merge them together.`;
    const isReady = other.state === "unmerged" && other.obstacles.length === 0;
    return isReady ? `It ${reason}.` : `It ${reason}, which is not ready.`;
  });
}

/**
 * A conflict between two worktrees falls to the one that is merged later, so only that one is told the files.
 */
function describeRivals(
  view: WorktreeView,
  earlier: readonly WorktreeView[],
  all: readonly WorktreeView[],
): string[] {
  const rivals = rivalsOf(view);
  const before = earlier.filter(({ path }) => rivals.has(path));
  const after = all.filter((other) => rivals.has(other.path) && !before.includes(other));
  const paths = new Set(before.flatMap(({ path }) => rivals.get(path) ?? []));
  return [
    before.length > 0
      ? `After ${firstFew(before.map(nameOf))}, it will conflict in ${fileList([...paths])}.`
      : "",
    after.length > 0 ? `Merging it leaves a conflict for ${firstFew(after.map(nameOf))}.` : "",
  ];
}

const firstFew = (items: readonly string[]): string => shortList(items.slice(0, NAMED_MAX), items.length);

function fileList(paths: readonly string[]): string {
  return firstFew(paths.map((path) => JSON.stringify(clip(path, PATH_CHARS_MAX))));
}
