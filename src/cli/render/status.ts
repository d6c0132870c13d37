import { formatAge, formatDuration } from "../../base/duration.ts";
import { oneLine, plural } from "../../base/text.ts";
import type { status } from "../../operations/board/status.ts";
import type { ResultOf } from "../../operations/operation.ts";
import { type Colour, paint } from "../terminal/colour.ts";
import { sections, table } from "../terminal/layout.ts";
import { COLUMNS, truncate } from "../terminal/width.ts";

type Status = ResultOf<typeof status>;

const STATE_COLOURS = { active: "green", waiting: "yellow", stale: "red", gone: "dim" } satisfies Record<
  string,
  Colour
>;

export function renderStatus({ project, agents, tasks, outbox }: Status): string {
  const free = tasks.filter(({ holder }) => holder === null);
  return sections(
    paint("bold", truncate(oneLine(project), COLUMNS)),
    agents.length === 0 ? "No agents yet." : agentTable(agents, tasks),
    tasks.length === 0 && 'No open tasks. Add one with `waysign task add "title"`.',
    free.length > 0 &&
      table(
        [{ title: "TASK" }, { title: "STATUS" }, { title: "TITLE", shrinks: true }],
        free.map((task) => [task.id, task.status, task.title]),
      ),
    outboxLine(outbox),
  );
}

function agentTable(agents: Status["agents"], tasks: Status["tasks"]): string {
  const columns = [
    { title: "AGENT", shrinks: true },
    { title: "STATE" },
    { title: "TASK", shrinks: true },
    { title: "LAST POST", shrinks: true },
    { title: "AGE", align: "right" as const },
  ];
  const rows = agents.map(({ name, state, last_post }) => [
    name,
    { text: state, colour: STATE_COLOURS[state] },
    tasks
      .filter(({ holder }) => holder === name)
      .map(({ id, title }) => `${id} ${title}`)
      .join(", ") || "-",
    last_post?.text ?? "-",
    last_post ? formatDuration(Date.now() - Date.parse(last_post.at)) : "",
  ]);
  return table(columns, rows);
}

function outboxLine({ pending, set_aside, oldest }: Status["outbox"]): string {
  const waiting = oldest
    ? `${plural(pending, "event")} to send, the oldest from ${formatAge(oldest)}`
    : "empty";
  return `Outbox: ${waiting}${set_aside > 0 ? `; ${set_aside} set aside` : ""}.`;
}
