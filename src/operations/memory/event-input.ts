import * as z from "zod/mini";
import { EVENT_ID_CHARS_MAX, EVENT_VERSIONS_MAX, VERSION_CHARS_MAX } from "../../base/limits.ts";
import type { Report } from "../../memory/capture/sighting.ts";

const TIME_FORM = "must be a time with its zone, such as 2026-01-31T09:30:00Z";
const ID_FORM = `must be text of at most ${EVENT_ID_CHARS_MAX} characters, or a whole number below 2^53`;
const VERSIONS_FORM = `must map at most ${EVENT_VERSIONS_MAX} tools to versions, as in {"node": "20.1.0"}`;

const optionalText = z.nullish(z.string("must be text"));
const version = z.string(VERSIONS_FORM).check(z.maxLength(VERSION_CHARS_MAX, VERSIONS_FORM));

/** A time without a zone would mean another moment on each machine. */
const time = z.pipe(
  z.pipe(z.string(TIME_FORM), z.transform(inStrictIso)),
  z.iso
    .datetime({ offset: true, error: TIME_FORM })
    .check(z.refine((text) => Date.parse(text) >= 0 && new Date(text).getUTCFullYear() <= 9999, TIME_FORM)),
);

/** From the forms that `date`, Python and PostgreSQL print. */
function inStrictIso(text: string): string {
  return text
    .trim()
    .replace(/^(\d{4})[/.](\d\d)[/.]/, "$1-$2-")
    .replace(/(?<=^.{10}) /, "T")
    .replace(
      /(?<=:\d\d(?:\.\d+)?) ?([+-]\d\d):?(\d\d)?$/,
      (_, hours: string, minutes = "00") => `${hours}:${minutes}`,
    );
}

/** The contract's Event. Unknown fields are ignored. */
export const eventInput = z.object(
  {
    output: z.string("must be the command's output, as text"),
    // Windows reports exit codes as unsigned 32-bit numbers.
    exit_code: z.nullish(z.union([z.int32("must be a whole number"), z.uint32()], "must be a whole number")),
    command: optionalText,
    cwd: optionalText,
    home: optionalText,
    event_id: z.nullish(
      z.union([z.string().check(z.maxLength(EVENT_ID_CHARS_MAX, ID_FORM)), z.int(ID_FORM)], ID_FORM),
    ),
    observed_at: z.nullish(time),
    versions: z.nullish(
      z
        .record(version, version, VERSIONS_FORM)
        .check(z.refine((versions) => Object.keys(versions).length <= EVENT_VERSIONS_MAX, VERSIONS_FORM)),
    ),
  },
  "must be a JSON object",
);

export type EventInput = z.output<typeof eventInput>;

export function reportOf({ output, exit_code, command, cwd, home, versions }: EventInput): Report {
  return {
    output,
    exitCode: typeof exit_code === "number" ? exit_code | 0 : undefined,
    command: command || undefined,
    cwd: cwd || undefined,
    home: home || undefined,
    versions: versions ?? undefined,
  };
}
