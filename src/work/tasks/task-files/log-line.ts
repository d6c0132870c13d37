// Renders and parses one line of a task's log in its file. A line has a visible part (time, statuses, agent
// and reason) and an HTML comment with JSON for the rest. Text that somebody wrote is always in the visible
// part, so that a reviewer sees it.
import { basename } from "node:path";
import { LINE_KINDS, type LogLine } from "../../../../coord/tasks/log.ts";
import { TASK_STATUSES, type TaskStatus } from "../../../../coord/tasks/task.ts";
import { parseObject } from "../../../../hooks/shared/payload.ts";
import { PATH_CHARS_MAX } from "../../../core/limits.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { fromInline, inline } from "../../../core/text/markdown.ts";
import { isoTime } from "../../../core/time/duration.ts";
import { parseTime } from "../../../core/time/written-time.ts";
import { NOTE_CHARS_MAX } from "../../../knowledge/limits.ts";
import { UNCOMMITTED_PATHS_MAX } from "../limits.ts";
import { isId, storedFields, storedText } from "./stored-fields.ts";

const START = /^[-*+]\s+\d{4}-\d\d-\d\dT\S+\s·\s/;
const VISIBLE = /^[-*+]\s+(\S+)\s·\s(\w+)\s→\s(\w+)\s·\s(\S+):\s(.*)$/s;
const COMMENT = { open: " <!-- ", close: " -->" };
/** Separates an edit's reason from its new values, as in `changed the title to {"title":"Refunds"}`. */
const VALUES_MARK = " to ";

export const isLogLine = (line: string): boolean => START.test(line);

export function renderLogLine(line: LogLine, redact: Redact): string {
  const { id, kind, fence, branch, head, edit } = line;
  // Only the folder's name is written. The file gets committed, and a full path would reveal the user's home.
  const worktree = line.worktree && redact(basename(line.worktree));
  const uncommitted = line.uncommitted.length > 0 && line.uncommitted;
  const metadata = Object.entries({ id, kind, fence, worktree, branch, head, uncommitted }).filter(
    ([, value]) => value,
  );
  const json = JSON.stringify(Object.fromEntries(metadata))
    .replaceAll("<", "\\u003c")
    .replaceAll(">", "\\u003e");
  const words = inline(edit ? line.reason + VALUES_MARK + JSON.stringify(edit) : line.reason);
  return `- ${isoTime(line.atMs)} · ${line.from ?? "new"} → ${line.to} · ${line.agent}: ${words}${COMMENT.open}${json}${COMMENT.close}`;
}

export function parseLogLine(text: string, redact: Redact): LogLine | undefined {
  const commentAt = Math.max(0, text.lastIndexOf(COMMENT.open));
  const [, time = "", from, to, agent, words = ""] = VISIBLE.exec(text.slice(0, commentAt)) ?? [];
  const metadata = parseObject(text.slice(commentAt + COMMENT.open.length, -COMMENT.close.length));
  const [atMs, kind, toStatus] = [
    parseTime(time, "utc") ?? 0,
    LINE_KINDS.find((known) => known === metadata.kind),
    statusNamed(to),
  ];
  if (!isId(metadata.id) || !kind || !toStatus || !(atMs > 0)) return undefined;

  const short = (value: unknown): string | null => storedText(value, PATH_CHARS_MAX, redact) ?? null;
  const visibleText = fromInline(words);
  const valuesAt = kind === "edited" ? visibleText.indexOf(`${VALUES_MARK}{`) : -1;
  const paths: unknown[] = Array.isArray(metadata.uncommitted) ? metadata.uncommitted : [];
  return {
    id: metadata.id,
    atMs,
    kind,
    from: statusNamed(from) ?? null,
    to: toStatus,
    agent: short(agent) ?? "",
    agentId: null,
    fence: Math.max(0, Number(metadata.fence) | 0),
    worktree: short(metadata.worktree),
    branch: short(metadata.branch),
    head: typeof metadata.head === "string" && /^[0-9a-f]{40,64}$/.test(metadata.head) ? metadata.head : null,
    uncommitted: paths.slice(0, UNCOMMITTED_PATHS_MAX).flatMap((path) => short(path) || []),
    edit:
      valuesAt < 0
        ? null
        : storedFields(parseObject(visibleText.slice(valuesAt + VALUES_MARK.length)), redact),
    reason:
      storedText(valuesAt < 0 ? visibleText : visibleText.slice(0, valuesAt), NOTE_CHARS_MAX, redact) ?? "",
  };
}

function statusNamed(name: string | undefined): TaskStatus | undefined {
  return TASK_STATUSES.find((status) => status === name);
}
