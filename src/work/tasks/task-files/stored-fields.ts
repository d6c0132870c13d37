// A task file can come from anywhere, so its values are validated, redacted and limited before they are
// stored.
import type { TaskFields } from "../../../../coord/tasks/fields.ts";
import { PRIORITIES } from "../../../../coord/tasks/task.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip } from "../../../core/text/text.ts";
import { DESCRIPTION_CHARS_MAX, ISSUE_CHARS_MAX, PREREQUISITES_MAX, TITLE_CHARS_MAX } from "../limits.ts";

/**
 * A secret's mask can be longer than the secret, so stored text may be this many times the limit on input.
 */
const MASK_ROOM = 4;

export function isId(value: unknown): value is string {
  return typeof value === "string" && /^[a-z0-9]{1,40}$/.test(value);
}

export function storedText(value: unknown, charsMax: number, redact: Redact): string | undefined {
  return typeof value === "string" ? clip(redact(value), charsMax * MASK_ROOM) : undefined;
}

/** Returns the fields that are present and valid, and drops the rest. */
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
