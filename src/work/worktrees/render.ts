import { PATH_CHARS_MAX } from "../../core/limits.ts";
import { paint } from "../../core/terminal/colour.ts";
import { type Cell, lines, sections, table, wrap } from "../../core/terminal/layout.ts";
import { truncate } from "../../core/terminal/width.ts";
import { clip, oneLine, plural, shortList } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { isOwnWork } from "../radar/conflict.ts";
import type { TestRunView } from "../test-runs/views.ts";
import type { Overview } from "./overview.ts";
import { rivalsOf } from "./readiness.ts";
import { type Need, nameOf, type Obstacle, refOf, type WorktreeState, type WorktreeView } from "./views.ts";

/** How many tasks, files or worktrees one sentence names. The JSON has them all. */
const NAMED_MAX = 3;
const COMMAND_SHOWN_CHARS_MAX = 60;
const NAME_COLUMNS_MAX = 42;
const INDENT = "    ";

const COLUMNS = [
  { title: "BRANCH", shrinks: true, isName: true },
  { title: "BASE", shrinks: true, isName: true },
  ...["AHEAD", "BEHIND", "DIRTY", "CONFLICTS"].map((title) => ({ title, align: "right" as const })),
  { title: "TESTS" },
  { title: "TASKS", shrinks: true },
];

const NOTHING_TO_MERGE: Record<Exclude<WorktreeState, "unmerged" | "base">, string> = {
  merged: "Already merged",
  empty: "Nothing to merge",
  no_base: "No base branch to merge into",
  unborn: "No commit yet",
  missing: "The folder is missing",
  unreadable: "Could not be read",
};

export function renderWorktrees({ worktrees, merge_order, other_branches }: Overview): string {
  if (worktrees.length === 0) return "This repository has no worktree.";
  const order = merge_order.flatMap(
    (ref) => worktrees.find((view) => view.state === "unmerged" && refOf(view) === ref) ?? [],
  );
  const rest = Object.entries(NOTHING_TO_MERGE).map(([state, label]) => {
    const names = worktrees.filter((view) => view.state === state).map(nameWithWork);
    return names.length > 0 && wrap(`${label}: ${names.join(", ")}.`);
  });
  const others = other_branches.map(({ branch, tasks }) => `${branch} (${firstFew(tasks)})`);
  return sections(
    table(COLUMNS, worktrees.map(rowOf)),
    order.length > 0 &&
      lines(
        paint("bold", "Order of merging: prerequisites first, then the ready, then the fewest conflicts"),
        ...order.map((view) => renderStep(view, order, worktrees)),
      ),
    lines(others.length > 0 && wrap(`Not merged, and in no worktree: ${others.join(", ")}.`), ...rest),
  );
}

function rowOf(view: WorktreeView): Cell[] {
  const { branch, base, ahead, behind, dirty, conflicts, last_check, tasks } = view;
  const files = dirty === null ? null : new Set(conflicts.filter(isOwnWork).map(({ path }) => path)).size;
  const openFirst = tasks.toSorted((a, b) => Number(a.status === "done") - Number(b.status === "done"));
  return [
    branch ?? `${nameOf(view)} (detached)`,
    base ?? "-",
    ...[ahead, behind, dirty, files].map((count) => String(count ?? "-")),
    testsCell(last_check),
    openFirst.map(({ id }) => id).join(" "),
  ];
}

function testsCell(run: TestRunView | null): Cell {
  if (!run) return "-";
  if (run.passed === false) return { text: "failed", colour: "red" };
  if (run.current === false) return { text: "outdated", colour: "yellow" };
  return run.passed ? { text: "passed", colour: "green" } : "unknown";
}

function nameWithWork(view: WorktreeView): string {
  return view.dirty ? `${nameOf(view)} (but ${plural(view.dirty, "uncommitted file")})` : nameOf(view);
}

/** One place in the order: whether the worktree is ready, and why it comes here. */
function renderStep(
  view: WorktreeView,
  order: readonly WorktreeView[],
  all: readonly WorktreeView[],
): string {
  const place = order.indexOf(view);
  const verdict = view.obstacles.length === 0 ? paint("green", "ready") : paint("yellow", "not ready");
  const [earlier, later] = [order.slice(0, place), order.slice(place + 1)];
  const sentences = [
    ...view.obstacles.map((obstacle) => describeObstacle(obstacle, view)),
    view.last_check && describeTests(view.last_check),
    ...describeNeeds(view.needs, later, all),
    ...describeRivals(view, earlier, all),
  ];
  const number = `${place + 1}. `.padEnd(INDENT.length);
  const title = truncate(oneLine(nameOf(view)), NAME_COLUMNS_MAX, "middle");
  return lines(
    `${number}${title}: ${verdict}${doubtAbout(view.last_check)}`,
    ...sentences.map((sentence) => sentence && wrap(sentence, INDENT)),
  );
}

function doubtAbout(run: TestRunView | null): string {
  if (!run) return " (no test run seen)";
  return run.passed === null ? " (test result unknown)" : "";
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
