// Reads a Markdown or text plan.
import { DEFAULT_PRIORITY } from "../../../../../../coord/tasks/task.ts";
import { listed, oneLine, plural } from "../../../../../core/text/text.ts";
import { TITLE_CHARS_MAX } from "../../../limits.ts";
import {
  badPlan,
  isClosed,
  type Plan,
  type PlanTask,
  prerequisiteCounter,
  type Skipped,
} from "../../plan.ts";
import { priorityCalled, statusCalled } from "../words.ts";
import { fieldsIn, issueIn, issueInTitle, priorityInTitle } from "./fields.ts";
import { headingEntries } from "./headings.ts";
import { idListReader, labelOf } from "./ids.ts";
import { itemEntries } from "./items.ts";
import { dedented, type Line, proseOf, readLines, SENTENCE_END } from "./lines.ts";
import { orderIn, orderOfTask, withoutOrderRemarks } from "./order.ts";
import { CHECKS, type Entry, outline, type Section } from "./outline.ts";
import { orderStories } from "./stories.ts";
import { taskRows, tasksOfRows } from "./tables.ts";

const LINE_NUMBERS_SHOWN_MAX = 3;
/** Spec Kit's marks for a parallel task and for its user story, and a separator after them. */
const MARKS = /^(?:\[(?:P|US-?\d[\w,/ -]*)\] ?)+(?:[:·–—-] )?| \[P\]$/g;
/** As in "Refunds ✅" or "Refunds (done)". */
const STATUS_SUFFIX = / (?:✅ ?)?(?:✅|[([](?<word>done|completed?|cancell?ed|deferred|in progress)[)\]])$/i;
/** Kiro writes `- [ ]* 2.2 Test it` for a task that may be left out. */
const OPTIONAL = /^\\?\* /;
/** An item at least this long may have been wrapped by its author's editor. */
const WRAPPED_CHARS_MIN = 55;

export function readMarkdown(text: string): Plan {
  const sections = outline(readLines(text));
  const rows = taskRows(sections);
  const found = headingEntries(sections, rows.length > 0) ?? itemEntries(sections);
  const [, first] = sections;
  const hasTitle = first?.level === 1 && first.heading !== found.entries[0]?.line;
  const plan = { format: "markdown", title: hasTitle ? first.title : undefined } as const;
  orderStories(sections);

  if (rows.length > 0 && !hasTasksBesideTables(found.entries, sections)) {
    const items = found.entries.flatMap(({ line }) => (line.kind === "text" ? [] : line));
    const skipped = skippedLines(items, "list item", "this plan's tasks are the rows of a table");
    return { ...plan, tasks: tasksOfRows(rows), skipped };
  }
  const tasks = found.entries.map(taskOf);
  addPrerequisites(tasks, found.entries, sections);
  const rowLines = rows.map(({ line }) => line);
  const skipped = [
    ...skippedLines(found.leftOut, "list item", found.whyLeftOut),
    ...skippedLines(rowLines, "table row", "this plan's tasks are its headings or checkboxes"),
  ];
  return { ...plan, tasks, skipped };
}

/** Headings and checkboxes outweigh a table, unless the checkboxes are only checks of its work. */
function hasTasksBesideTables(entries: readonly Entry[], sections: readonly Section[]): boolean {
  const checks = new Set(sections.flatMap(({ title, lines }) => (CHECKS.test(title) ? lines : [])));
  return entries.some(
    ({ line }) => line.kind === "heading" || (line.kind === "checkbox" && !checks.has(line)),
  );
}

function taskOf(entry: Entry): PlanTask {
  const { line, status, parentIndex, phase } = entry;
  const fullTitle = oneLine(entry.text);
  if (line.kind === "text" && fullTitle.length > TITLE_CHARS_MAX) {
    const cause = `a title has at most ${TITLE_CHARS_MAX} characters`;
    throw badPlan(cause, "If this is a plan and not prose, write its tasks as a list.", line.number);
  }
  const { text, body } = unwrapped(entry);
  const isHeading = line.kind === "heading";
  const isOptional = line.kind === "checkbox" && OPTIONAL.test(text);
  const { id, rest } = labelOf(oneLine(isOptional ? text.replace(OPTIONAL, "") : text), { isHeading });
  const suffix = isHeading ? STATUS_SUFFIX.exec(rest) : null;
  const suffixWord = suffix && (suffix.groups?.word ?? "done");
  const unmarked = rest.slice(0, suffix?.index);
  const title = id ? withoutOrderRemarks(unmarked.replace(MARKS, "")) : unmarked;
  const fields = fieldsIn(body);
  const written = statusCalled(suffixWord ?? fields.status);
  // An empty checkbox outweighs a line such as "status: closed", which may be about the program's own data.
  const isOverruled = line.kind === "checkbox" && isClosed(written);
  const ownPriority = priorityCalled(fields.priority) ?? priorityInTitle(rest);
  const groupPriority = priorityInTitle(phase?.title ?? "") ?? entry.priority;
  return {
    id,
    title: title || id || fullTitle,
    fullTitle,
    description: [dedented(body), id && phase?.title].filter(Boolean).join("\n\n"),
    status: status ?? (isOverruled ? undefined : written) ?? "todo",
    priority: ownPriority ?? (isOptional ? "low" : groupPriority) ?? DEFAULT_PRIORITY,
    issue: issueInTitle(rest) ?? issueIn(fields.issue) ?? null,
    after: [],
    parentIndex,
    phase,
  };
}

/** Moves the rest of a sentence that was wrapped from an item's description into its title. */
function unwrapped({ line, text, body }: Entry): Pick<Entry, "text" | "body"> {
  const goesOn = (before: Line, next: Line): boolean =>
    next.kind === "text" &&
    before.raw.length >= WRAPPED_CHARS_MIN &&
    !SENTENCE_END.test(before.text) &&
    // A capital letter or a label starts something new.
    !/^\W{0,2}(?:\p{Lu}\p{Ll}|[\w ]{1,20}\**:\**\s)/u.test(next.text);
  const end = line.kind === "heading" ? 0 : body.findIndex((next, at) => !goesOn(body[at - 1] ?? line, next));
  const rest = end < 0 ? body : body.slice(0, end);
  return { text: [text, ...proseOf(rest)].join(" "), body: body.slice(rest.length) };
}

function addPrerequisites(
  tasks: readonly PlanTask[],
  entries: readonly Entry[],
  sections: readonly Section[],
): void {
  const ids = tasks.flatMap(({ id }) => id ?? []);
  // Without ids, words such as "after Task 3" are about something outside the plan.
  if (ids.length === 0) return;
  const idsIn = idListReader(ids);
  const count = prerequisiteCounter();
  const byId = new Map(tasks.toReversed().map((task) => [task.id, task]));
  const tasksIn = (list: string): PlanTask[] => idsIn(list).flatMap((id) => byId.get(id) ?? []);
  const link = (waiting: readonly PlanTask[], after: readonly string[]): void => {
    count(waiting.length * after.length);
    for (const task of waiting) for (const id of after) task.after?.push(id);
  };
  for (const [index, task] of tasks.entries()) {
    const { waitsFor, blocks } = orderOfTask([
      labelOf(task.fullTitle ?? "").rest,
      ...proseOf(entries[index]?.body ?? []),
    ]);
    for (const list of waitsFor) link([task], idsIn(list));
    for (const list of blocks) link(tasksIn(list), task.id ? [task.id] : []);
  }
  for (const { first, later } of orderIn(sections.flatMap((one) => (one.isAboutOrder ? one.lines : []))))
    link(tasksIn(later), idsIn(first));
}

function skippedLines(leftOut: readonly Line[], noun: string, why: string): Skipped[] {
  if (leftOut.length === 0) return [];
  const numbers = leftOut.slice(0, LINE_NUMBERS_SHOWN_MAX).map(({ number }) => String(number));
  const places = listed(leftOut.length > numbers.length ? [...numbers, "later"] : numbers);
  const lines = leftOut.length === 1 ? "line" : "lines";
  return [{ what: `${plural(leftOut.length, noun)}, on ${lines} ${places}`, why }];
}
