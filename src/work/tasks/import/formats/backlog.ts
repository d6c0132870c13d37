// Reads the tasks of Backlog.md: its task files, the output of its `--json`, and its exported board.
import { basename, dirname, sep } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { DEFAULT_PRIORITY } from "../../../../../coord/tasks/task.ts";
import { findFrontMatter } from "../../../../core/text/front-matter.ts";
import { splitLines } from "../../../../core/text/markdown.ts";
import { oneLine } from "../../../../core/text/text.ts";
import { badPlan, isClosed, type Plan, type PlanTask, type Skipped } from "../plan.ts";
import { BACKLOG_FOLDERS, type SourceFile } from "../source.ts";
import {
  inOrderOfIds,
  isObject,
  joinedTexts,
  optionalList,
  optionalText,
  parseRecord,
  parseRecords,
  recordId,
  timeOf,
} from "./records.ts";
import { priorityCalled, statusFields } from "./words.ts";

/** YAML's failsafe schema reads a key without a value as "". */
const texts = z.nullish(
  z.union([
    z.array(z.string()),
    z.pipe(
      z.string(),
      z.transform((text) => (text ? [text] : [])),
    ),
  ]),
);
const shared = z.object({
  id: recordId,
  title: z.string(),
  status: optionalText,
  priority: optionalText,
  references: texts,
  dependencies: texts,
});
const frontMatter = z.extend(shared, {
  parent_task_id: optionalText,
  created_date: optionalText,
  updated_date: optionalText,
});
const jsonTask = z.extend(shared, {
  description: optionalText,
  acceptanceCriteria: optionalList(z.object({ text: z.string() })),
  implementationPlan: optionalText,
  parentTaskId: optionalText,
  createdAt: optionalText,
  updatedAt: optionalText,
});

const TASK_ID = /^id:\s*["']?[a-z]+-\d+(\.\d+)*["']?\s*$/i;
/** The fields that are read. People edit these files by hand, and a slip in another field does no harm. */
const USED_FIELD = new RegExp(`^(${Object.keys(frontMatter.shape).join("|")}):`);
/** The comments by which Backlog.md finds the sections of a task's text. */
const SECTION_MARK = /^<!-- [A-Z_:]+:(BEGIN|END) -->$/;
const BOARD_HEADING = /^\s*#\sKanban\sBoard\sExport\s/;
/** As in `└─ **TASK-2.1** - Title [@ann]<br>*#label*`. */
const CARD = /^(?<isPart>└─ )?\*\*(?<id>[a-z]+-[\d.]+)\*\* - (?<title>.+?)(?: \[@[^\]]*\])?(?:<br>.*)?$/i;

export function isBacklogTask(text: string): boolean {
  const { head } = partsOf(text);
  const has = (key: string): boolean => head.some((line) => line.startsWith(`${key}:`));
  return head.some((line) => TASK_ID.test(line)) && has("title") && has("status");
}

export const isBacklogBoard = (text: string): boolean => BOARD_HEADING.test(text);

/** The tasks in the output of `backlog task list --json` or `backlog task view --json`, if it is that. */
export function backlogRecords(value: unknown): unknown[] | undefined {
  if (!isObject(value)) return undefined;
  if (value.kind === "task-view") return [value.task];
  return value.kind === "task-list" && Array.isArray(value.tasks) ? value.tasks : undefined;
}

export function readBacklogFiles(files: readonly SourceFile[], nameOf: (path: string) => string): Plan {
  const skipped: Skipped[] = [];
  const tasks = new Map<string | undefined, PlanTask>();
  let home: string | undefined;
  for (const { path = "", text } of files) {
    if (!isBacklogTask(text)) {
      skipped.push({ what: basename(path), why: "it is not a task of Backlog.md" });
      continue;
    }
    const folder = dirname(path).replaceAll(sep, "/");
    const inner = BACKLOG_FOLDERS.find((name) => folder.endsWith(`/${name}`));
    if (inner) home = folder.slice(0, -inner.length);
    const task = taskOfFile(text, basename(path) || "the task");
    if (inner === "completed" && !isClosed(task.status)) task.status = "done";
    if (inner === "archive/tasks" && !isClosed(task.status)) task.status = "cancelled";
    // Backlog.md gives the id of an archived task to a new one, whose file is read later.
    const earlier = tasks.get(task.id);
    if (earlier) skipped.push({ what: `${earlier.id} ${earlier.title}`, why: "another task has its id" });
    tasks.set(task.id, task);
  }
  if (tasks.size === 0)
    throw badPlan(
      "The folder has no task files of Backlog.md",
      "Name a plan's file, or the `backlog` folder.",
    );
  return { format: "backlog", title: home && nameOf(home), tasks: inOrderOfIds(tasks.values()), skipped };
}

export function readBacklogJson(records: readonly unknown[]): Plan {
  const tasks = parseRecords("backlog", jsonTask, records).map((record): PlanTask => {
    const { description, acceptanceCriteria, implementationPlan } = record;
    const criteria = acceptanceCriteria?.map(({ text }) => `- ${text}`).join("\n");
    const others = { "Acceptance criteria": criteria, "Implementation plan": implementationPlan };
    return {
      ...sharedFields(record, record.parentTaskId),
      description: description === undefined ? undefined : joinedTexts(description, others),
      updatedAtMs: timeOf(record.updatedAt ?? record.createdAt),
    };
  });
  const why = "`backlog task list --json` leaves them out. Import the `backlog` folder to get them";
  const isList = tasks.some(({ after }) => after === undefined);
  return {
    format: "backlog",
    tasks: inOrderOfIds(tasks),
    skipped: isList ? [{ what: "Descriptions and prerequisites", why }] : [],
  };
}

/** The board is a table, or one for each milestone, whose columns are the statuses. */
export function readBacklogBoard(text: string): Plan {
  const rows = splitLines(text).map((line) => (line.startsWith("|") ? cellsOf(line) : []));
  const tasks: PlanTask[] = [];
  let statuses: string[] = [];
  for (const [index, cells] of rows.entries()) {
    if (/^:?-+:?$/.test(rows[index + 1]?.[0] ?? "")) statuses = cells;
    for (const [column, cell] of cells.entries()) {
      const { id, title, isPart } = CARD.exec(cell)?.groups ?? {};
      if (!id || !title) continue;
      const parentId = isPart && normalId(id.replace(/\.\d+$/, ""));
      tasks.push({ id: normalId(id), title, parentId, ...statusFields(statuses[column]) });
    }
  }
  const why = "an exported board leaves them out. Import the `backlog` folder to get them";
  return {
    format: "backlog",
    tasks: inOrderOfIds(tasks),
    skipped: [{ what: "Descriptions, priorities and prerequisites", why }],
  };
}

function cellsOf(row: string): string[] {
  const cells = row.split(/(?<!\\)\|/).slice(1, -1);
  return cells.map((cell) => oneLine(cell).replaceAll("\\|", "|"));
}

function partsOf(text: string): { head: string[]; body: string[] } {
  const lines = text.trimStart().startsWith("---") ? splitLines(text) : [];
  const { start, end } = findFrontMatter(lines) ?? {};
  return end === undefined
    ? { head: [], body: [] }
    : { head: lines.slice(start, end), body: lines.slice(end + 1) };
}

function taskOfFile(text: string, name: string): PlanTask {
  const { head, body } = partsOf(text);
  const used = head
    .join("\n")
    .split(/\n(?=\w+:)/)
    .filter((field) => USED_FIELD.test(field));
  const document = parseDocument(used.join("\n"), { schema: "failsafe" });
  if (document.errors.length > 0)
    throw badPlan(
      `The front matter of ${name} is not valid YAML`,
      "Correct it. A title with a colon needs quotes.",
    );
  const record = parseRecord("backlog", frontMatter, document.toJS(), name);
  return {
    ...sharedFields({ ...record, dependencies: record.dependencies ?? [] }, record.parent_task_id),
    description: body.filter((line) => !SECTION_MARK.test(line.trim())).join("\n"),
    updatedAtMs: timeOf(record.updated_date || record.created_date),
  };
}

function sharedFields(record: z.output<typeof shared>, parentId: string | null | undefined): PlanTask {
  const prefix = record.id.replace(/[\d.]+$/, "").replace(/^draft-$/i, "task-");
  // An id may be given as its number alone, or with the default prefix in a project that has changed it.
  const idOf = (written: string): string => normalId(written.replace(/^(task-)?(?=\d)/i, () => prefix));
  return {
    id: normalId(record.id),
    title: record.title,
    ...statusFields(record.status),
    priority: priorityCalled(record.priority) ?? DEFAULT_PRIORITY,
    issue: record.references?.find((link) => /^https?:\/\//.test(link)) ?? null,
    after: record.dependencies?.map(idOf),
    parentId: parentId ? idOf(parentId) : null,
  };
}

/** To Backlog.md, `task-007` and `TASK-7` are the same id. */
const normalId = (id: string): string => id.toUpperCase().replace(/(?<=[-.])0+(?=\d)/g, "");
