// What the readers of trackers' exports share.
import * as z from "zod/mini";
import { parseTime } from "../../../../core/time/written-time.ts";
import { badPlan, checkTaskCount, FORMATS, type PlanFormat, type PlanTask } from "../plan.ts";

const ID_CHARS_MAX = 200;

export const recordId = z.pipe(
  z.union([z.string().check(z.minLength(1), z.maxLength(ID_CHARS_MAX)), z.number()]),
  z.transform(String),
);
export const optionalText = z.nullish(z.string());
export const optionalList = <Item extends z.ZodMiniType>(item: Item) => z.nullish(z.array(item));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Checks one record. `name` says which it is, as in "issue 3". */
export function parseRecord<Schema extends z.ZodMiniType>(
  format: PlanFormat,
  schema: Schema,
  record: unknown,
  name: string,
): z.output<Schema> {
  const result = schema.safeParse(record);
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join(".");
  const fault = field ? `has no valid \`${field}\`` : "is not an object";
  throw badPlan(
    `This reads as ${FORMATS[format].name}, but ${name} ${fault}`,
    "Correct it, or export it again.",
  );
}

export function parseRecords<Schema extends z.ZodMiniType>(
  format: PlanFormat,
  schema: Schema,
  records: readonly unknown[],
): z.output<Schema>[] {
  checkTaskCount(records.length);
  return records.map((record, index) => parseRecord(format, schema, record, `entry ${index + 1}`));
}

/** Joins a tracker's several texts into one description. Those that are empty are left out. */
export function joinedTexts(
  main: string | null | undefined,
  others: Record<string, string | null | undefined>,
): string {
  const labelled = Object.entries(others).map(([label, text]) => text?.trim() && `${label}:\n${text.trim()}`);
  return [main?.trim(), ...labelled].filter(Boolean).join("\n\n");
}

/** Puts numbered tasks oldest first, which is the order in which `claim --next` should take them. */
export function inOrderOfIds(tasks: Iterable<PlanTask>): PlanTask[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...tasks].sort((a, b) => compare(a.id ?? "", b.id ?? ""));
}

export const timeOf = (text: string | null | undefined): number | undefined => parseTime(text ?? "", "utc");
