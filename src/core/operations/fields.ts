// Schemas for the input fields of operations. Each error message is worded to follow the field's name, as in
// "`title` must not be empty".

import * as z from "zod/mini";
import { plainText } from "../text/terminal.ts";
import { oneLine } from "../text/text.ts";
import { isoTime, parseDuration } from "../time/duration.ts";
import { lastClockTime, parseTime } from "../time/written-time.ts";

export function maybeEmptyText(description: string, charsMax: number) {
  return z
    .string("must be text")
    .check(
      z.maxLength(charsMax, { error: `must be at most ${charsMax} characters`, abort: true }),
      z.describe(description),
    );
}

/**
 * Text that is not empty once colour codes and control characters are gone, as they are before it is stored.
 */
export function text(description: string, charsMax: number) {
  return maybeEmptyText(description, charsMax).check(
    z.refine((value) => oneLine(plainText(value)) !== "", "must not be empty"),
  );
}

export function list<Item extends z.ZodMiniType>(item: Item, itemsMax: number) {
  return z
    .array(item, "must be a list")
    .check(z.maxLength(itemsMax, `must have at most ${itemsMax} entries`));
}

export function flag(description: string) {
  return z.optional(z.boolean("must be true or false").check(z.describe(description)));
}

export function choice<const Values extends readonly string[]>(description: string, values: Values) {
  return z.enum(values, `must be one of ${values.join(", ")}`).check(z.describe(description));
}

export function count(description: string, min: number, max: number) {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int(error).check(z.gte(min, error), z.lte(max, error), z.describe(description));
}

/**
 * Text that must match `form`, such as an id. `read` turns it into its value, and `example` words the error.
 */
export function patternField<Value>(
  description: string,
  form: RegExp,
  example: string,
  read: (text: string) => Value,
) {
  const error = `must be ${example}`;
  return z.pipe(
    z.string(error).check(z.trim(), z.regex(form, error), z.describe(description)),
    z.transform(read),
  );
}

/**
 * A date, a time or an age such as 2h, as ISO 8601. A date means its start, and without a zone the time is
 * local. A time without a date, such as 22:00, is the last one that has passed.
 */
export function moment(description: string) {
  const error = "must be a date, a time such as 22:00 or 2026-01-31T09:30:00Z, or an age such as 2h";
  return z.pipe(
    z.string(error).check(
      z.refine((value) => momentMs(value) >= 0, error),
      z.describe(description),
    ),
    z.transform((value) => isoTime(momentMs(value))),
  );
}

function momentMs(text: string): number {
  const ageMs = parseDuration(text);
  if (ageMs !== undefined) return Date.now() - ageMs;
  return parseTime(text, "local") ?? lastClockTime(text, Date.now()) ?? Number.NaN;
}

export function taskIdField(description: string) {
  return patternField(description, /^(T-?)?\d{1,9}$/i, "a task id such as T-001", (id) =>
    Number(id.replace(/\D/g, "")),
  );
}

export const taskId = taskIdField("The task's id");

export function fingerprintField(description: string) {
  return patternField(
    description,
    /^[0-9a-f]{12}$/i,
    "12 hex digits, as `waysign list` shows them",
    (digits) => digits.toLowerCase(),
  );
}

export const fingerprint = fingerprintField("The failure's fingerprint");
