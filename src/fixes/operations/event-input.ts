import * as z from "zod/mini";
import { isoTime } from "../../core/time/duration.ts";
import { parseTime } from "../../core/time/written-time.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import { EVENT_ID_CHARS_MAX, EVENT_VERSIONS_MAX, VERSION_CHARS_MAX } from "../limits.ts";

const TIME_FORM = "must be a time with its zone, such as 2026-01-31T09:30:00Z";
const OUTPUT_FORM = "must be the command's output, as text";
const ID_FORM = `must be text of at most ${EVENT_ID_CHARS_MAX} characters, or a whole number below 2^53`;
const VERSIONS_FORM = `must map at most ${EVENT_VERSIONS_MAX} tools to versions, as in {"node": "20.1.0"}`;

const optionalText = z.nullish(z.string("must be text"));
const version = z.string(VERSIONS_FORM).check(z.maxLength(VERSION_CHARS_MAX, VERSIONS_FORM));

/** The last millisecond of the year 9999. Later times have no ISO form with a four-digit year. */
const TIME_MS_MAX = Date.UTC(10_000, 0) - 1;

const timeMs = (text: string): number => parseTime(text, "refuse") ?? Number.NaN;
const time = z.pipe(
  z.string(TIME_FORM).check(z.refine((text) => timeMs(text) >= 0 && timeMs(text) <= TIME_MS_MAX, TIME_FORM)),
  z.transform((text) => isoTime(timeMs(text))),
);

const versions = z.nullish(
  z
    .record(version, version, VERSIONS_FORM)
    .check(z.refine((given) => Object.keys(given).length <= EVENT_VERSIONS_MAX, VERSIONS_FORM)),
);

/**
 * The fields of errkb's ErrorEvent that waysign's event lacks. They are accepted, so that `record` reads both
 * formats.
 */
const errkbFields = {
  schema_version: z.nullish(
    z.literal([1, "1", "1.0", "v1"], "must be 1: this waysign reads no newer ErrorEvent"),
  ),
  redacted_sample: optionalText,
  runtime_versions: versions,
};

/**
 * The schema of one event for `waysign record`, as docs/fixes.md lists its fields. Unknown fields are
 * ignored.
 */
export const eventInput = z
  .object(
    {
      ...errkbFields,
      output: z.optional(z.string(OUTPUT_FORM)),
      // Windows reports exit codes as unsigned 32-bit numbers.
      exit_code: z.nullish(
        z.union([z.int32("must be a whole number"), z.uint32()], "must be a whole number"),
      ),
      command: optionalText,
      cwd: optionalText,
      home: optionalText,
      event_id: z.nullish(
        z.union([z.string().check(z.maxLength(EVENT_ID_CHARS_MAX, ID_FORM)), z.int(ID_FORM)], ID_FORM),
      ),
      observed_at: z.nullish(time),
      versions,
    },
    "must be a JSON object",
  )
  .check(
    z.refine((event) => typeof (event.output ?? event.redacted_sample) === "string", {
      path: ["output"],
      error: OUTPUT_FORM,
    }),
  );

export type EventInput = z.output<typeof eventInput>;

export function commandResultOf(event: EventInput): CommandResult {
  const { exit_code, command, cwd, home } = event;
  return {
    output: event.output ?? event.redacted_sample ?? "",
    exitCode: typeof exit_code === "number" ? exit_code | 0 : undefined,
    command: command || undefined,
    cwd: cwd || undefined,
    home: home || undefined,
    versions: event.versions ?? event.runtime_versions ?? undefined,
  };
}
