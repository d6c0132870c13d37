import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { type Cell, lines, quotation, table } from "../../core/terminal/layout.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import type { TimelineEntry } from "./entries.ts";
import type { timeline } from "./operations.ts";

const COLUMNS = [
  { title: "WHEN", align: "right" as const },
  { title: "AGENT", shrinks: true, isName: true },
  { title: "WHAT" },
  { title: "", shrinks: true },
];
const DETAIL_CHARS_MAX = 200;
const DETAIL_INDENT = " ".repeat("00:00  ".length);

export function renderTimeline({ entries, more }: ResultOf<typeof timeline>): string {
  if (entries.length === 0) return "The timeline has no entry here.";
  const [header = "", ...rows] = table(COLUMNS, entries.map(rowOf)).split("\n");
  return lines(
    header,
    ...entries.flatMap((entry, index) => [rows[index], detailOf(entry, rows[index] ?? "")]),
    more && "There are older ones. Raise --limit, or skip to them with --offset.",
  );
}

function rowOf(entry: TimelineEntry): Cell[] {
  const start = [clockTime(new Date(entry.at)), entry.agent, entry.kind.replace("_", " ")];
  if (!("task" in entry)) return [...start, entry.text];
  const { kind, task, title, status } = entry;
  return [...start, `${task}${kind === "update" ? ` (${status})` : ""} ${title}`];
}

/** A task's reason, or any other text that the table has cut, goes below its row and has the whole width. */
function detailOf(entry: TimelineEntry, row: string): string {
  const detail = "task" in entry ? entry.reason : row.endsWith("…") && entry.text;
  return detail ? paint("dim", quotation(clip(oneLine(detail), DETAIL_CHARS_MAX), DETAIL_INDENT)) : "";
}

/**
 * The local time, with the day unless that is today. An age would read "7h ago" for a whole hour of entries.
 */
function clockTime(time: Date): string {
  const [, month, day] = time.toDateString().split(" ");
  const isToday = time.toDateString() === new Date().toDateString();
  return `${isToday ? "" : `${Number(day)} ${month} `}${time.toTimeString().slice(0, "00:00".length)}`;
}
