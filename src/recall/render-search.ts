// The text output of `search`, for the CLI and for MCP.

import { describeTypos } from "../core/search/typos.ts";
import { lines, sections, wrap } from "../core/terminal/layout.ts";
import { plural } from "../core/text/text.ts";
import { renderWarning } from "../fixes/render/fixes.ts";
import { taskTable } from "../work/tasks/render.ts";
import type { SearchResult } from "./operations/search.ts";
import { renderPacket } from "./render.ts";

/** How the reader would give an argument: as a flag in the CLI, and as a field under MCP. */
type ArgumentWording = (name: string, value: string | number) => string;

const AS_FLAG: ArgumentWording = (name, value) => `--${name} ${value}`;

export function renderSearch(result: SearchResult, argument = AS_FLAG): string {
  const { matches, tasks, warnings, next_offset: next } = result;
  // Beside a task, the packet's "No match." would be wrong.
  const isTasksAlone = tasks.length > 0 && matches.length === 0;
  const parts = [
    isTasksAlone ? lines(...warnings.map(renderWarning)) : renderPacket(result),
    renderTasks(result, argument),
  ];
  return sections(
    ...(tasks[0]?.match === "exact" ? parts.reverse() : parts),
    next !== null && `There are more. For the next page, add ${argument("offset", next)}`,
  );
}

function renderTasks({ tasks, task_count: count }: SearchResult, argument: ArgumentWording): string {
  if (tasks.length === 0) return "";
  return lines(
    taskTable(tasks),
    wrap(describeTypos(tasks.flatMap(({ typos }) => typos)).trim()),
    count > tasks.length && `Of ${plural(count, "task")}, which ${argument("kind", "task")} pages through.`,
  );
}
