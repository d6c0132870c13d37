// Reads the tasks of a plan that has them as the rows of a table.
import { DEFAULT_PRIORITY } from "../../../../../../coord/tasks/task.ts";
import { oneLine } from "../../../../../core/text/text.ts";
import { checkTaskCount, type PlanTask } from "../../plan.ts";
import { priorityCalled, statusFields } from "../words.ts";
import { issueIn, issueInTitle } from "./fields.ts";
import { type Line, leadingBox } from "./lines.ts";
import type { Section } from "./outline.ts";
import { distinctIds, idCellReader } from "./table-ids.ts";

/** What each column may be called. If a table has several of one field's names, the earlier name counts. */
const COLUMN_NAMES = {
  id: ["id", "task id", "#", "no"],
  title: ["title", "task", "task name", "work item", "description"],
  status: ["status", "state", "done"],
  priority: ["priority"],
  after: ["depends on", "depends", "dependencies", "deps", "blocked by", "prerequisites"],
  issue: ["issue"],
};
type Field = keyof typeof COLUMN_NAMES;

const COLUMNS_MAX = 50;
const HEADER_RULE = /^\|?[ :]*-[-:| ]*$/;
const CELL_BORDER = /(?<!\\)\|/;
const LINK = /\[([^[\]]+)\]\([^()]*\)/g;
/** A cell of a column "Task" that holds only an id, as "T3" and "2.1" do. */
const BARE_ID = /^(?:Task |[A-Z]{1,10}-?)?\d[\d.]*$/i;
const REMARK = /\([^()]*\)/g;

export interface Row {
  line: Line;
  section: Section;
  fields: Partial<Record<Field, string>>;
  /** The other cells, each after the name of its column. */
  notes: string[];
}

/** Returns the rows of the tables that list tasks. Those have a title, and a status or prerequisites. */
export function taskRows(sections: readonly Section[]): Row[] {
  const rows: Row[] = [];
  for (const section of sections) {
    let header: string[] | undefined;
    for (const [index, line] of section.lines.entries()) {
      if (line.kind !== "text" || !line.text.includes("|")) header = undefined;
      else if (HEADER_RULE.test(line.text)) header = cellsOf(section.lines[index - 1]?.text ?? "");
      else if (header) {
        const row = { line, section, ...readRow(header, cellsOf(line.text)) };
        const { title, status, after } = row.fields;
        if (title && (status ?? after) !== undefined) checkTaskCount(rows.push(row));
      }
    }
  }
  return rows;
}

export function tasksOfRows(rows: readonly Row[]): PlanTask[] {
  const ids = distinctIds(rows.map(({ fields, section }) => ({ id: fields.id, heading: section.title })));
  const idsIn = idCellReader(ids.flatMap((id) => id ?? []));
  return rows.map(({ fields, notes, section }, index) => {
    const { title = "", status = "", priority, after = "", issue } = fields;
    return {
      id: ids[index],
      title: title.replace(LINK, "$1"),
      description: [...(title.match(LINK) ?? []), ...notes].join("\n"),
      ...statusOfCell(status),
      priority: priorityCalled(priority) ?? section.priority ?? DEFAULT_PRIORITY,
      issue: issueIn(issue) ?? issueInTitle(title) ?? null,
      after: idsIn(bare(after).replace(REMARK, ""), section.title),
      phase: section.phase,
    };
  });
}

function cellsOf(text: string): string[] {
  const inner = text.replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(CELL_BORDER, COLUMNS_MAX).map((cell) => oneLine(cell.replaceAll("\\|", "|")));
}

function readRow(header: readonly string[], cells: readonly string[]): Pick<Row, "fields" | "notes"> {
  const names = header.map((name) => name.replace(/[*`.]/g, "").toLowerCase());
  const unread = new Map(header.map((_, column) => [column, cells[column] ?? ""]));
  const take = (called: readonly string[]): string | undefined => {
    const column = called.map((name) => names.indexOf(name)).find((index) => unread.has(index)) ?? -1;
    const cell = unread.get(column);
    unread.delete(column);
    return cell;
  };
  const isTaskAnId = BARE_ID.test(bare(cells[names.indexOf("task")] ?? ""));
  const id = take(isTaskAnId ? ["task"] : COLUMN_NAMES.id);
  const fields = {
    id: id && bare(id),
    title: take(COLUMN_NAMES.title),
    status: take(COLUMN_NAMES.status),
    priority: take(COLUMN_NAMES.priority),
    after: take(COLUMN_NAMES.after),
    issue: take(COLUMN_NAMES.issue),
  };
  return {
    fields,
    notes: [...unread].flatMap(([column, cell]) => (cell ? `${header[column]}: ${cell}` : [])),
  };
}

const bare = (cell: string): string => cell.replace(LINK, "$1").replace(/[*`]/g, "").trim();

/** A cell may have a word, a checkbox or both. One with neither, such as "⬜" or "-", is still to do. */
function statusOfCell(cell: string): Pick<PlanTask, "status" | "unknownStatus"> {
  const words = bare(cell.replace(REMARK, ""));
  // A checkbox counts as one only before some text.
  const ticked = leadingBox(`${words} task`).status;
  if (ticked) return { status: ticked };
  return { status: "todo", ...statusFields(/\p{L}/u.test(words) ? words : undefined) };
}
