import { DEFAULT_PRIORITY } from "../../../coord/tasks/task.ts";
import { pathWithin } from "../../core/files/paths.ts";
import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, quotation, sections, table, wrap } from "../../core/terminal/layout.ts";
import { clip, oneLine, plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { TestRunView } from "../test-runs/views.ts";
import type { Handover } from "./handover.ts";
import type { claim } from "./operations/claim.ts";
import type { taskShow } from "./operations/read.ts";
import type { done, StatusChangeResult } from "./operations/status-changes.ts";
import type { LogView, TaskView } from "./views.ts";

type Claimed = ResultOf<typeof claim>;

const COMMIT_DIGITS = 10;
const COMMAND_SHOWN_CHARS_MAX = 200;

const statusOf = ({ status, cancelled }: TaskView): string => (cancelled ? "cancelled" : status);

/** Returns the notes beside a task in a table: its holder, an unusual priority, and what it waits for. */
export function taskNotes({ status, holder, priority, waits_for, filed_as }: TaskView): string {
  const isOpen = status !== "done";
  return [
    holder ?? (status === "doing" && "begun elsewhere"),
    isOpen && priority !== DEFAULT_PRIORITY && priority,
    isOpen && waits_for.length > 0 && `after ${waits_for.join(" ")}`,
    filed_as && `filed as ${filed_as}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function taskTable(tasks: readonly TaskView[]): string {
  if (tasks.length === 0) return "No such tasks.";
  const columns = [
    { title: "TASK" },
    { title: "STATUS" },
    { title: "TITLE", shrinks: true },
    { title: "", shrinks: true },
  ];
  return table(
    columns,
    tasks.map((task) => [task.id, statusOf(task), task.title, { text: taskNotes(task), colour: "dim" }]),
  );
}

export function renderAdded({ task }: { task: TaskView }): string {
  return wrap(`Added ${task.id}: ${task.title}`);
}

export function renderTask({ task, log }: ResultOf<typeof taskShow>): string {
  const facts = {
    Status: `${statusOf(task)}${task.holder ? `, held by ${task.holder} (fence ${task.fence})` : ""}`,
    Priority: task.priority,
    Issue: task.issue,
    After: task.after.map((id) => (task.waits_for.includes(id) ? id : `${id} (done)`)).join(", "),
    Before: task.before.join(", "),
    "Filed as": task.filed_as,
  };
  return sections(
    lines(
      paint("bold", wrap(`${task.id} ${task.title}`)),
      ...Object.entries(facts).map(([name, value]) => value && wrap(`${name}: ${value}`)),
    ),
    task.description && quotation(task.description),
    renderLog(log),
  );
}

function renderLog(log: readonly LogView[]): string {
  const entries = log.map(({ at, kind, from, to, agent, branch, commit, reason }) => {
    const where = `${branch ? ` on ${branch}` : ""}${commit ? ` at ${commit.slice(0, COMMIT_DIGITS)}` : ""}`;
    const move = from === null || from === to ? "" : `, ${from} → ${to}`;
    return lines(
      wrap(oneLine(`${formatAge(at)}: ${kind} by ${agent}${where}${move}`)),
      reason !== kind && quotation(reason, "  "),
    );
  });
  return lines(...entries);
}

export function renderClaim({
  task,
  missing_prerequisites,
  cancelled_prerequisites,
  handover,
  reserved,
  also_holds,
}: Claimed): string {
  const cautions = [
    task.waits_for.length > 0 && `Its prerequisites are not done yet: ${task.waits_for.join(", ")}.`,
    cancelled_prerequisites.length > 0 && `Cancelled, and never done: ${cancelled_prerequisites.join(", ")}.`,
    ...missing_prerequisites.map(describeMissing),
  ];
  return sections(
    lines(
      wrap(`${task.holder} holds ${task.id}: ${task.title}`),
      task.issue && wrap(`Issue: ${task.issue}`),
      task.description && quotation(task.description),
      reserved.length > 0 && wrap(`Reserved: ${reserved.join(", ")}`),
      also_holds.length > 0 && wrap(`You also hold ${also_holds.join(", ")}.`),
    ),
    lines(...cautions.map((caution) => caution && paint("yellow", wrap(caution)))),
    handover && renderHandover(handover),
  );
}

function describeMissing({
  id,
  branch,
  worktree,
  commit,
  fetched,
}: Claimed["missing_prerequisites"][number]): string {
  if (!commit)
    return `Your HEAD may lack the prerequisite ${id}: it was finished with changes that are still not committed, in ${worktree}`;
  const work = `commit ${commit.slice(0, COMMIT_DIGITS)}${branch ? ` of branch ${branch}` : ""}`;
  return fetched
    ? `Your HEAD lacks the prerequisite ${id}: merge ${work}.`
    : `Your HEAD may lack the prerequisite ${id}: it was finished in ${work}, which this clone has not fetched.`;
}

export function renderHandover({ agent, branch, worktree, uncommitted, posts, log }: Handover): string {
  return sections(
    wrap(
      `${agent} had it before${branch ? `, on branch ${branch}` : ""}${worktree ? `, in ${worktree}` : ""}`,
    ),
    renderLeftBehind(uncommitted),
    renderLog(log),
    posts.length > 0 &&
      lines(
        `The last posts of ${oneLine(agent)}:`,
        ...posts.map(({ at, text }) => quotation(`${formatAge(at)}: ${text}`, "  ")),
      ),
  );
}

function renderLeftBehind(uncommitted: Handover["uncommitted"]): string {
  if (!uncommitted?.files) return "";
  const { files, paths } = uncommitted;
  return lines(
    paint("yellow", `That worktree has ${plural(files, "uncommitted file")}, which no merge will bring:`),
    ...paths.map((path) => quotation(oneLine(path), "  ")),
    files > paths.length && `  and ${files - paths.length} more`,
  );
}

export function renderStatusChange({ task, now_ready, file }: StatusChangeResult): string {
  return lines(
    wrap(`${task.id} is ${statusOf(task)}: ${task.title}`),
    now_ready.length > 0 && wrap(`Now ready: ${now_ready.join(", ")}.`),
    file && wrap(`Commit its record too: ${pathWithin(process.cwd(), file) ?? file}`),
  );
}

export function renderDone(result: ResultOf<typeof done>): string {
  return lines(
    renderStatusChange(result),
    result.uncommitted && "This worktree has uncommitted changes. Commit them, so that others can merge.",
    result.no_change && paint("yellow", wrap(describeNoChange(result))),
    result.last_check?.passed === false && renderFailedTests(result.last_check),
  );
}

function describeNoChange({ branch, base }: ResultOf<typeof done>): string {
  const subject = branch ? `Branch ${branch}` : "This worktree";
  return `${subject} has no change against ${base}, so there is nothing to merge.`;
}

function renderFailedTests({ command, at, current }: TestRunView): string {
  const since = current === false ? ", and were not seen to pass on the files as they are now" : "";
  return lines(
    paint("yellow", wrap(`Some tests here failed ${formatAge(at)}${since}:`)),
    quotation(clip(oneLine(command), COMMAND_SHOWN_CHARS_MAX), "  "),
  );
}
