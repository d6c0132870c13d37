// Finds a task's status, priority and issue in its text, and in the headings above it.
import type { Priority } from "../../../../../../coord/tasks/task.ts";
import { priorityCalled } from "../words.ts";
import { type Line, proseOf } from "./lines.ts";

/** As in "**Status:** Done" or "Priority: high". */
const FIELD = /^\W{0,2}(?<name>status|priority|issue)\**:[\s*]*(?<value>.*?)(?: \(|[,;] | [–—-] |$)/i;
/** As in Spec Kit's "Phase 3: User Story 1 - Refunds (Priority: P1)". */
const PRIORITY_REMARK = /\(priority: (?<word>\w+)\)/i;
/** As in "High priority", "Priority: low", "P0 — now" or "Critical". "Critical path" names no priority. */
const PRIORITY_HEADINGS = [
  /(?:^\W{0,6}|\()(?<word>\w+)[ -]priority\b(?! queue)/i,
  /^\W{0,6}priority:? (?<word>\w+)/i,
  /^\W{0,6}(?<word>\w+)(?:\W{0,4}$| [(–—-]|:)/,
  /^\W{0,6}(?<word>P\d)\b(?![-.]\d)/,
];
const LINK = /https?:\/\/[^\s)>]+|#\d+/;
const ISSUE_IN_TITLE = /https?:\/\/[\w./-]{1,300}\/issues\/\d+|(?<=\()#\d+(?=\))/;

/** The first value of each field that a task's description has. */
export function fieldsIn(body: readonly Line[]): Partial<Record<"status" | "priority" | "issue", string>> {
  const fields = proseOf(body).flatMap((text) => {
    const { name, value } = FIELD.exec(text)?.groups ?? {};
    return name ? [[name.toLowerCase(), value]] : [];
  });
  return Object.fromEntries(fields.reverse());
}

export const priorityInTitle = (title: string): Priority | undefined =>
  priorityCalled(PRIORITY_REMARK.exec(title)?.groups?.word);

/** The priority that a heading gives to the tasks below it. */
export function priorityOfGroup(heading: string): Priority | undefined {
  const named = PRIORITY_HEADINGS.map((pattern) => priorityCalled(pattern.exec(heading)?.groups?.word));
  return priorityInTitle(heading) ?? named.find(Boolean);
}

export const issueIn = (value = ""): string | undefined => LINK.exec(value)?.[0];

export const issueInTitle = (title: string): string | undefined => ISSUE_IN_TITLE.exec(title)?.[0];
