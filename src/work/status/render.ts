// Renders `status` so that it fits one screen, however many agents and tasks the board has.

import { PRIORITIES } from "../../../coord/tasks/task.ts";
import { type Colour, paint } from "../../core/terminal/colour.ts";
import { type Cell, type Column, lines, sections, table } from "../../core/terminal/layout.ts";
import { screenColumns, truncate } from "../../core/terminal/width.ts";
import { oneLine, plural } from "../../core/text/text.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { PROVISIONAL_PREFIX } from "../../core/workspace/project-names.ts";
import { taskNotes } from "../tasks/render.ts";
import type { StatusAgent } from "./attention.ts";
import { type AttentionGroup, attentionGroups, type BoardStatus } from "./attention.ts";
import type { StatusReader } from "./needs.ts";
import { needyAgents, renderNeeds } from "./needs.ts";

/** One table of the screen. It shows fewer rows when space is short. */
interface Panel {
  columns: Column[];
  rows: Cell[][];
  /** The number of further rows that were not read, because they could not fit. */
  unlisted?: number;
  /** How many rows it gets in each round of `allocateRows`. */
  share: number;
  /**
   * Returns the rows to show when not all fit. Without it the first rows are shown, with a count in the
   * title.
   */
  fitted?(room: number): Cell[][];
}

const STATE_COLOURS = { active: "green", waiting: "yellow", stale: "red", gone: "dim" } satisfies Record<
  string,
  Colour
>;
const HEADER_LINES = 2;
/** Each panel also takes a blank line and a line of column titles. */
const PANEL_FRAME_LINES = 2;
/** The part of the screen that the agents' needs may take, before any panel gets a row. */
const NEEDS_SHARE = 0.5;
const FEED_ROWS_MAX = 5;

interface StatusScreen {
  lines: number;
  reader: StatusReader;
  /** The number of `todo` tasks that `status.tasks` leaves out. */
  unlisted?: number;
}

export function renderStatus(
  status: BoardStatus,
  { lines: screenLines, reader, unlisted = 0 }: StatusScreen,
): string {
  const panels = [
    attentionPanel(attentionGroups(status)),
    agentPanel(status),
    { ...taskPanel(status), unlisted },
    reservationPanel(status),
    feedPanel(status),
  ];
  const filled = panels.filter(({ rows }) => rows.length > 0);
  const needs = renderNeeds(needyAgents(status.agents), Math.floor(screenLines * NEEDS_SHARE), reader);
  const needsLines = needs ? needs.split("\n").length + 1 : 0;
  const room = allocateRows(filled, screenLines - HEADER_LINES - needsLines);
  const drawn = filled.map((panel, index) => draw(panel, room[index] ?? 0));
  return sections(
    header(status, unlisted),
    needs,
    ...drawn,
    filled.length === 0 && 'Nothing here yet. Add a task with `waysign task add "title"`.',
  );
}

/** Outside a repository the title is a generated name, which would mean nothing to a person. */
const titleNote = (title: string): string =>
  title.startsWith(PROVISIONAL_PREFIX) ? " (no repository here)" : "";

function header(
  { project_title: title, agents, tasks, done, outbox, shared_tasks }: BoardStatus,
  unlisted: number,
): string {
  const count = (wanted: string): number => tasks.filter(({ status }) => status === wanted).length;
  const present = agents.filter(({ state }) => state !== "gone").length;
  const blocked = count("blocked") > 0 ? `, ${count("blocked")} blocked` : "";
  const sending = outbox.pending === 0 ? "empty" : `${outbox.pending} to send`;
  return lines(
    paint("bold", truncate(oneLine(title) + titleNote(title), screenColumns())),
    truncate(
      `${plural(present, "agent")}. ${count("todo") + unlisted} todo, ${count("doing")} doing${blocked}, ${done} done${shared_tasks ? ", shared" : ""}. Outbox: ${sending}.`,
      screenColumns(),
    ),
  );
}

/**
 * Returns how many rows each panel gets. Rows are handed out in rounds, starting with the first panel, so
 * that a long panel cannot crowd out the others.
 */
function allocateRows(panels: readonly Panel[], screenLines: number): number[] {
  const room = panels.map(() => 0);
  let left = screenLines;
  for (let hasGrown = true; hasGrown; ) {
    hasGrown = false;
    for (const [index, { rows, share }] of panels.entries()) {
      const has = room[index] ?? 0;
      const frame = has === 0 ? PANEL_FRAME_LINES : 0;
      const more = Math.min(share, rows.length - has, left - frame);
      if (more <= 0) continue;
      room[index] = has + more;
      left -= more + frame;
      hasGrown = true;
    }
  }
  return room;
}

function draw({ columns, rows, fitted, unlisted = 0 }: Panel, room: number): string {
  if (room === 0) return "";
  if (room >= rows.length) return table(columns, rows);
  if (fitted) return table(columns, fitted(room));
  // The count goes in the title, as in "AGENT 6/50", where it takes no extra row.
  const titled = columns.map((column, index) =>
    index === 0 ? { ...column, title: `${column.title} ${room}/${rows.length + unlisted}` } : column,
  );
  return table(titled, rows.slice(0, room));
}

function attentionPanel(groups: readonly AttentionGroup[]): Panel {
  const row = (label: string, text: string): Cell[] => [{ text: label, colour: "yellow" }, text];
  return {
    columns: [{ title: "ATTENTION" }, { title: "", shrinks: true }],
    rows: groups.flatMap(({ label, items }) => items.map((item) => row(label, item))),
    share: groups.length,
    // When space is short the kinds share the rows equally, and a label such as "stale ×7" gives the total.
    fitted: (room) => {
      const each = Math.max(1, Math.floor(room / groups.length));
      const rows = groups.flatMap(({ label, items }) =>
        items
          .slice(0, each)
          .map((item, index) =>
            row(index === 0 && items.length > each ? `${label} ×${items.length}` : label, item),
          ),
      );
      return rows.slice(0, room);
    },
  };
}

function agentPanel({ agents, tasks }: BoardStatus): Panel {
  const titles = new Map(tasks.filter(({ holder }) => holder).map(({ id, title }) => [id, title]));
  const busyRank = ({ state, tasks: held }: StatusAgent): number =>
    2 * Number(state === "active") + Number(held.length > 0);
  const shown = agents.filter(({ state, tasks: held }) => state !== "gone" || held.length > 0);
  return {
    columns: [
      { title: "AGENT", shrinks: true, isName: true },
      { title: "STATE" },
      { title: "TASK", shrinks: true },
      { title: "LATEST", shrinks: true },
      { title: "AGE", align: "right" },
    ],
    rows: shown
      .sort((a, b) => busyRank(b) - busyRank(a))
      .map(({ name, state, tasks: [first, ...others], todo, ...activity }) => [
        name,
        { text: state, colour: STATE_COLOURS[state] },
        first
          ? `${first}${others.length > 0 ? ` +${others.length}` : ""} ${titles.get(first)}`
          : ((todo && todoText(todo)) ?? "-"),
        ...latestOf({ ...activity, todo: first ? todo : null }),
      ]),
    share: 4,
  };
}

const todoText = ({ text, done, total }: NonNullable<StatusAgent["todo"]>): string =>
  `[${done}/${total}] ${text}`;

/**
 * Returns the cells for an agent's latest activity and its age: a running command, else the newer of its to-do
 * and its post, else an edit.
 */
function latestOf({
  command,
  todo,
  last_post,
  edited,
}: Pick<StatusAgent, "command" | "todo" | "last_post" | "edited">): Cell[] {
  if (command) return [`$ ${command.text}`, ageOf(command.since)];
  if (todo && todo.at > (last_post?.at ?? "")) return [todoText(todo), ageOf(todo.at)];
  if (last_post) return [last_post.text, ageOf(last_post.at)];
  return [edited[0] ? `edited ${edited[0]}` : "-", ""];
}

function taskPanel({ tasks }: BoardStatus): Panel {
  const rank = ({ waits_for, priority }: BoardStatus["tasks"][number]): number =>
    Number(waits_for.length > 0) * PRIORITIES.length + PRIORITIES.indexOf(priority);
  const free = tasks.filter(({ holder, status }) => holder === null && status !== "blocked");
  return {
    columns: [{ title: "NEXT" }, { title: "", shrinks: true }, { title: "", shrinks: true }],
    rows: free
      .sort((a, b) => rank(a) - rank(b))
      .map((task) => [task.id, task.title, { text: taskNotes(task), colour: "dim" }]),
    share: 2,
  };
}

function reservationPanel({ reservations }: BoardStatus): Panel {
  const owners = [...new Set(reservations.map(({ agent }) => agent))];
  return {
    columns: [
      { title: "RESERVED", shrinks: true },
      { title: "", shrinks: true },
    ],
    rows: owners.map((owner) => [
      owner,
      reservations
        .filter(({ agent }) => agent === owner)
        .map(({ path }) => path)
        .join(", "),
    ]),
    share: 1,
  };
}

function feedPanel({ feed }: BoardStatus): Panel {
  const rows = feed.slice(0, FEED_ROWS_MAX).map(({ agent, text, at }) => [agent, text, ageOf(at)]);
  return {
    columns: [
      { title: "FEED", shrinks: true, isName: true },
      { title: "", shrinks: true },
      { title: "", align: "right" },
    ],
    rows,
    share: 1,
    fitted: (room) => rows.slice(0, room),
  };
}

function ageOf(time: string): string {
  return formatDuration(Date.now() - Date.parse(time));
}
