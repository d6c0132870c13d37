// Renders and parses the head of a task file: the title, priority, issue, prerequisites and description.
import { DEFAULT_FIELDS, type TaskFields } from "../../../../coord/tasks/fields.ts";
import { type Prerequisite, taskLabel } from "../../../../coord/tasks/task.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { fromInline, inline } from "../../../core/text/markdown.ts";
import { isLogLine } from "./log-line.ts";
import { storedFields } from "./stored-fields.ts";

export const TASK_FILE_FORMAT = 1;

/** The comment that marks a file as a task file, with its format version and the task's uid. */
const STAMP = /^<!-- waysign task, format (\d+), id ([a-z0-9]{1,40}) -->$/;
const TITLE = /^#\s+(?:T-\d+:?\s+)?(.+)$/;
const FIELD = /^[-*+]\s+(Priority|Issue|After):\s*(.*)$/i;
const QUOTE_MARK = /^> ?/;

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

/** Whether a line has a shape that `renderHead` writes. Any other line was added by a person, and is kept. */
export function isHeadLine(line: string): boolean {
  return [TITLE, STAMP, FIELD, QUOTE_MARK].some((shape) => shape.test(line));
}

/**
 * Returns the index at which the head ends: the first section, which is the log unless a person has added
 * one.
 */
export function headEnd(lines: readonly string[]): number {
  const end = lines.findIndex((line) => /^##\s/.test(line) || isLogLine(line));
  return end < 0 ? lines.length : end;
}

/** Whether the head has duplicate lines, as it does after git has merged two edits by keeping both sides. */
export function hasMergedHeads(lines: readonly string[]): boolean {
  const head = lines.slice(0, headEnd(lines));
  return [TITLE, STAMP, /^. Priority:/, /^. Issue:/].some(
    (shape) => head.filter((line) => shape.test(line)).length > 1,
  );
}

export function readStamp(lines: readonly string[]): { format: number; uid: string } | undefined {
  const [, format, uid] = lines.map((line) => STAMP.exec(line.trim())).find(Boolean) ?? [];
  return uid ? { format: Number(format), uid } : undefined;
}

export function parseHead(lines: readonly string[], redact: Redact): TaskFields {
  const head = lines.slice(0, headEnd(lines));
  const values = (name: string): string[] =>
    head
      .map((line) => FIELD.exec(line))
      .flatMap((match) => (match?.[1]?.toLowerCase() === name ? (match[2] ?? "") : []));
  const description = head
    .filter((line) => QUOTE_MARK.test(line))
    .map((line) => line.replace(QUOTE_MARK, ""));
  const written = {
    title: fromInline(head.map((line) => TITLE.exec(line)?.[1]).findLast(Boolean) ?? ""),
    description: fromInline(description.join("\n")),
    priority: values("priority").at(-1)?.toLowerCase(),
    issue: fromInline(values("issue").at(-1) ?? "") || null,
    after: values("after").map((value) => /<!-- (\w+) -->/.exec(value)?.[1]),
  };
  return { ...DEFAULT_FIELDS, ...storedFields(written, redact) };
}
