// A task file may come from anywhere, so what it says is checked, redacted and bounded before it is stored.
import type { TaskFields } from "../../../../coord/tasks/fields.ts";
import { PRIORITIES } from "../../../../coord/tasks/task.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip } from "../../../core/text/text.ts";
import { DESCRIPTION_CHARS_MAX, ISSUE_CHARS_MAX, PREREQUISITES_MAX, TITLE_CHARS_MAX } from "../limits.ts";

/** A mask can be longer than what it hides, so stored text may exceed the limit on what was typed. */
const MASK_ROOM = 4;

export function isId(value: unknown): value is string {
  return typeof value === "string" && /^[a-z0-9]{1,40}$/.test(value);
}

export function storedText(value: unknown, charsMax: number, redact: Redact): string | undefined {
  return typeof value === "string" ? clip(redact(value), charsMax * MASK_ROOM) : undefined;
}

/** Only the fields that are there and have their form. */
export function storedFields(given: Record<string, unknown>, redact: Redact): Partial<TaskFields> {
  const fields: Partial<TaskFields> = {
    title: storedText(given.title, TITLE_CHARS_MAX, redact) || undefined,
    description: storedText(given.description, DESCRIPTION_CHARS_MAX, redact),
    priority: PRIORITIES.find((name) => name === given.priority),
    issue: given.issue === null ? null : storedText(given.issue, ISSUE_CHARS_MAX, redact),
    after: Array.isArray(given.after) ? given.after.filter(isId).slice(0, PREREQUISITES_MAX) : undefined,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
