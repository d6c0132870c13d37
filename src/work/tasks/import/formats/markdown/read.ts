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
import { headingEntries } from "./headings.ts";
import { idListReader, labelOf } from "./ids.ts";
import { itemEntries } from "./items.ts";
import { dedented, type Line, proseOf, readLines } from "./lines.ts";
import { orderIn, orderOfTask, withoutOrderRemarks } from "./order.ts";
import { type Entries, type Entry, outline, type Section } from "./outline.ts";

const LINE_NUMBERS_SHOWN_MAX = 3;
/** Spec Kit's marks for a parallel task and for its user story, and a separator after them. */
const MARKS = /^(?:\[(?:P|US-?\d[\w,/ -]*)\] ?)+(?:[:·–—-] )?| \[P\]$/g;
/** As in "Refunds ✅" or "Refunds (done)". */
const STATUS_SUFFIX = / (?:✅ ?)?(?:✅|[([](?<word>done|completed?|cancell?ed|deferred|in progress)[)\]])$/i;
/** As in "**Status:** Done" or "Priority: high". */
const FIELD = /^\W{0,2}(?<name>status|priority|issue)\**:[\s*]*(?<value>.*?)(?: \(|[,;] | [–—-] |$)/i;
/** As in Spec Kit's "Phase 3: User Story 1 - Refunds (Priority: P1)". */
const PRIORITY_REMARK = /\(priority: (?<word>\w+)\)/i;
const LINK = /https?:\/\/[^\s)>]+|#\d+/;
const ISSUE_IN_TITLE = /https?:\/\/[\w./-]{1,300}\/issues\/\d+|(?<=\()#\d+(?=\))/;

export function readMarkdown(text: string): Plan {
  const sections = outline(readLines(text));
  const found = headingEntries(sections) ?? itemEntries(sections);
  const tasks = found.entries.map(taskOf);
  addPrerequisites(tasks, found.entries, sections);
  const [, first] = sections;
  const hasTitle = first?.level === 1 && first.heading !== found.entries[0]?.line;
  return { format: "markdown", title: hasTitle ? first.title : undefined, tasks, skipped: skippedOf(found) };
}

function taskOf({ line, text, body, status, parentIndex, phase }: Entry): PlanTask {
  const fullTitle = oneLine(text);
  if (line.kind === "text" && fullTitle.length > TITLE_CHARS_MAX) {
    const cause = `a title has at most ${TITLE_CHARS_MAX} characters`;
    throw badPlan(cause, "If this is a plan and not prose, write its tasks as a list.", line.number);
  }
  const isHeading = line.kind === "heading";
  const { id, rest } = labelOf(fullTitle, { isHeading });
  const suffix = isHeading ? STATUS_SUFFIX.exec(rest) : null;
  const suffixWord = suffix && (suffix.groups?.word ?? "done");
  const unmarked = rest.slice(0, suffix?.index);
  const title = id ? withoutOrderRemarks(unmarked.replace(MARKS, "")) : unmarked;
  const fields = fieldsIn(body);
  const written = statusCalled(suffixWord ?? fields.status);
  // An empty checkbox outweighs a line such as "status: closed", which may be about the program's own data.
  const isOverruled = line.kind === "checkbox" && isClosed(written);
  const priority = fields.priority ?? PRIORITY_REMARK.exec(`${rest} ${phase?.title}`)?.groups?.word;
  return {
    id,
    title: title || id || fullTitle,
    fullTitle,
    description: [dedented(body), id && phase?.title].filter(Boolean).join("\n\n"),
    status: status ?? (isOverruled ? undefined : written) ?? "todo",
    priority: priorityCalled(priority) ?? DEFAULT_PRIORITY,
    issue: ISSUE_IN_TITLE.exec(rest)?.[0] ?? LINK.exec(fields.issue ?? "")?.[0] ?? null,
    after: [],
    parentIndex,
    phase,
  };
}

/** The first value of each field that a task's description has. */
function fieldsIn(body: readonly Line[]): Partial<Record<"status" | "priority" | "issue", string>> {
  const fields = proseOf(body).flatMap((text) => {
    const { name, value } = FIELD.exec(text)?.groups ?? {};
    return name ? [[name.toLowerCase(), value]] : [];
  });
  return Object.fromEntries(fields.reverse());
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

function skippedOf({ leftOut, whyLeftOut }: Entries): Skipped[] {
  if (leftOut.length === 0) return [];
  const numbers = leftOut.slice(0, LINE_NUMBERS_SHOWN_MAX).map(({ number }) => String(number));
  const places = listed(leftOut.length > numbers.length ? [...numbers, "later"] : numbers);
  const lines = leftOut.length === 1 ? "line" : "lines";
  const what = `${plural(leftOut.length, "list item")}, on ${lines} ${places}`;
  return [{ what, why: whyLeftOut }];
}
