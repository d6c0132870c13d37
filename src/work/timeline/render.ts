import type { ResultOf } from "../../core/operations/operation.ts";
import { type Cell, lines, table } from "../../core/terminal/layout.ts";
import type { TimelineEntry } from "./entries.ts";
import type { timeline } from "./operations.ts";

const COLUMNS = [
  { title: "WHEN", align: "right" as const },
  { title: "AGENT", shrinks: true, isName: true },
  { title: "WHAT" },
  { title: "", shrinks: true },
];

export function renderTimeline({ entries, more }: ResultOf<typeof timeline>): string {
  if (entries.length === 0) return "The timeline has no entry here.";
  return lines(
    table(COLUMNS, entries.flatMap(rowsOf)),
    more && "There are older ones. Raise --limit, or skip to them with --offset.",
  );
}

/** A reason gets a row of its own, since the task's title would otherwise crowd it out. */
function rowsOf(entry: TimelineEntry): Cell[][] {
  const start = [clockTime(new Date(entry.at)), entry.agent, entry.kind.replace("_", " ")];
  if (!("task" in entry)) return [[...start, entry.text]];
  const { kind, task, title, status, reason } = entry;
  const row = [...start, `${task}${kind === "update" ? ` (${status})` : ""} ${title}`];
  return reason ? [row, ["", "", "", { text: `> ${reason}`, colour: "dim" }]] : [row];
}

/**
 * The local time, with the day unless that is today. An age would read "7h ago" for a whole hour of entries.
 */
function clockTime(time: Date): string {
  const [, month, day] = time.toDateString().split(" ");
  const isToday = time.toDateString() === new Date().toDateString();
  return `${isToday ? "" : `${Number(day)} ${month} `}${time.toTimeString().slice(0, "00:00".length)}`;
}
