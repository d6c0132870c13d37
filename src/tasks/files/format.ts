// A task's file. Each log line stands alone and the status is not written apart from them, so the union
// of two versions is a valid file, in whatever order its lines come.
import { basename } from "node:path";
import type { FiledTask } from "../../../coord/tasks/absorb.ts";
import type { TaskFields } from "../../../coord/tasks/fields.ts";
import { LINE_KINDS, type LogLine } from "../../../coord/tasks/log.ts";
import { PRIORITIES, type Prerequisite, TASK_STATUSES, taskLabel } from "../../../coord/tasks/task.ts";
import { isoTime } from "../../base/duration.ts";
import {
  DESCRIPTION_CHARS_MAX,
  ISSUE_CHARS_MAX,
  NOTE_CHARS_MAX,
  PATH_CHARS_MAX,
  PREREQUISITES_MAX,
  TITLE_CHARS_MAX,
} from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import { fromInline, inline } from "./markdown.ts";

export const TASK_FILE_FORMAT = 1;
export const TASK_FILE_NAME = /^T-(\d{1,9})(-.*)?\.md$/i;

export type ParsedFile =
  | {
      kind: "task";
      task: FiledTask /** Lines that look like the log's and cannot be read. */;
      badLines: number[];
    }
  | { kind: "newer" | "foreign" };

type Redact = (text: string) => string;

const STAMP = /^<!-- waysign task, format (\d+), id ([a-z0-9]{1,40}) -->$/;
const TITLE = /^#\s+(?:T-\d+:?\s+)?(.+)$/;
const FIELD = /^[-*+]\s+(Priority|Issue|After):\s*(.*)$/i;
const LOG_START = /^[-*+]\s+\d{4}-\d\d-\d\d/;
const LOG_LINE = /^[-*+]\s+(\S+) · (\w+) → (\w+) · (\S+): (.*)$/;
const NEW = "new";
/** A mask can be longer than what it hides, so stored text may exceed the limit on what was typed. */
const MASK_ROOM = 4;

export function renderHead(
  uid: string,
  number: number,
  fields: TaskFields,
  prerequisites: readonly Prerequisite[],
): string[] {
  const after = fields.after.map((need) => {
    const known = prerequisites.find((prerequisite) => prerequisite.uid === need);
    return `- After: ${known ? taskLabel(known.number) : "a task of another clone"} <!-- ${need} -->`;
  });
  const description = fields.description.split("\n").map((line) => `> ${inline(line)}`.trimEnd());
  return [
    `# ${taskLabel(number)} ${inline(fields.title)}`,
    "",
    `<!-- waysign task, format ${TASK_FILE_FORMAT}, id ${uid} -->`,
    "",
    `- Priority: ${fields.priority}`,
    ...(fields.issue ? [`- Issue: ${inline(fields.issue)}`] : []),
    ...after,
    ...(fields.description ? ["", ...description] : []),
  ];
}

/** Whether `renderHead` makes lines of this shape. Any other is a person's, and is kept. */
export function isHeadLine(line: string): boolean {
  return TITLE.test(line) || STAMP.test(line) || FIELD.test(line) || line.startsWith(">");
}

export const isLogLine = (line: string): boolean => LOG_START.test(line);

export function renderLogLine(line: LogLine, redact: Redact): string {
  const { id, kind, fence, branch, head, uncommitted } = line;
  // The file is committed, and a whole path would give away the user's home.
  const worktree = line.worktree && redact(basename(line.worktree));
  const facts = Object.entries({ id, kind, fence, worktree, branch, head, uncommitted }).filter(
    ([, value]) => value,
  );
  const json = JSON.stringify(Object.fromEntries(facts)).replace(/[<>]/g, (mark) =>
    mark === "<" ? "\\u003c" : "\\u003e",
  );
  return `- ${isoTime(line.atMs)} · ${line.from ?? NEW} → ${line.to} · ${line.agent}: ${inline(line.reason)} <!-- ${json} -->`;
}

export function splitLines(source: string): string[] {
  return source.split(/\r\n?|\n/).map((line) => line.trimEnd());
}

/** All text passes `redact`, since the file may come from anywhere. */
export function parseTaskFile(fileName: string, source: string, redact: Redact): ParsedFile {
  const lines = splitLines(source);
  const [, format, uid] = lines.map((line) => STAMP.exec(line)).find(Boolean) ?? [];
  const number = Number(TASK_FILE_NAME.exec(fileName)?.[1]);
  if (!uid || !(number > 0)) return { kind: "foreign" };
  if (Number(format) > TASK_FILE_FORMAT) return { kind: "newer" };

  const log = new Map<string, LogLine>();
  const badLines: number[] = [];
  for (const [index, text] of lines.entries()) {
    const line = isLogLine(text) ? parseLogLine(text, redact) : undefined;
    if (line) log.set(line.id, line);
    else if (isLogLine(text)) badLines.push(index + 1);
  }
  const fields = parseFields(lines.slice(0, headEnd(lines)), redact);
  return { kind: "task", task: { uid, number, fileName, fields, log: [...log.values()] }, badLines };
}

/** The head ends at the first section, which is the log unless a person has added one. */
export function headEnd(lines: readonly string[]): number {
  const end = lines.findIndex((line) => /^##\s/.test(line) || isLogLine(line));
  return end < 0 ? lines.length : end;
}

function parseFields(head: readonly string[], redact: Redact): TaskFields {
  const text = (markdown: string, charsMax: number): string =>
    clip(redact(fromInline(markdown)), charsMax * MASK_ROOM);
  const values = (name: string): string[] =>
    head
      .map((line) => FIELD.exec(line))
      .flatMap((match) => (match?.[1]?.toLowerCase() === name ? (match[2] ?? "") : []));
  const title = head.map((line) => TITLE.exec(line)?.[1]).findLast(Boolean) ?? "Untitled";
  const description = head.filter((line) => line.startsWith(">")).map((line) => line.replace(/^> ?/, ""));
  return {
    title: text(title, TITLE_CHARS_MAX),
    description: text(description.join("\n"), DESCRIPTION_CHARS_MAX),
    priority: PRIORITIES.find((name) => name === values("priority").at(-1)?.toLowerCase()) ?? "normal",
    issue: text(values("issue").at(-1) ?? "", ISSUE_CHARS_MAX) || null,
    after: values("after")
      .flatMap((value) => /<!-- ([a-z0-9]{1,40}) -->/.exec(value)?.[1] ?? [])
      .slice(0, PREREQUISITES_MAX),
  };
}

function parseLogLine(text: string, redact: Redact): LogLine | undefined {
  const commentAt = text.lastIndexOf(" <!-- ");
  const [, time = "", from, to, agent = "", reason = ""] =
    LOG_LINE.exec(text.slice(0, Math.max(0, commentAt))) ?? [];
  const facts = parseFacts(text.slice(commentAt + " <!-- ".length, -" -->".length));
  const short = (value: unknown): string | null =>
    typeof value === "string" ? clip(redact(value), PATH_CHARS_MAX) : null;
  const status = (name: unknown) => TASK_STATUSES.find((known) => known === name);
  const [atMs, kind, toStatus] = [
    Date.parse(time),
    LINE_KINDS.find((known) => known === facts.kind),
    status(to),
  ];
  if (typeof facts.id !== "string" || !/^[a-z0-9]{1,40}$/.test(facts.id) || !kind || !toStatus || !(atMs > 0))
    return undefined;
  return {
    id: facts.id,
    atMs,
    kind,
    from: status(from) ?? null,
    to: toStatus,
    agent: short(agent) ?? "",
    agentId: null,
    fence: Math.max(0, Number(facts.fence) | 0),
    worktree: short(facts.worktree),
    branch: short(facts.branch),
    head: typeof facts.head === "string" && /^[0-9a-f]{40,64}$/.test(facts.head) ? facts.head : null,
    uncommitted: facts.uncommitted === true,
    reason: clip(redact(fromInline(reason)), NOTE_CHARS_MAX * MASK_ROOM),
  };
}

function parseFacts(json: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}
