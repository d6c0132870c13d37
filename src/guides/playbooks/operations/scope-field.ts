// The `--set NAME=VALUE` input, which fills placeholders such as `<node>` in a playbook's text.
import * as z from "zod/mini";
import { list } from "../../../core/operations/fields.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import type { PlaybookScope } from "../placeholders.ts";

const SCOPE = { names: 30, valueChars: 300 };

const SCOPE_ENTRY = /^([a-z][\w-]{0,39})=([^\p{Cc}-]\P{Cc}*)$/iu;
const scopeEntry = z.string("must be text").check(
  z.maxLength(SCOPE.valueChars, `must be at most ${SCOPE.valueChars} characters`),
  // A value goes into commands, where a leading dash would be read as a flag however it is quoted.
  z.regex(SCOPE_ENTRY, "must be NAME=VALUE, on one line, with a value that does not start with a dash"),
  z.describe("Fills a playbook's <node> with node=gpu-7. May be repeated"),
);

export const scopeField = z.optional(list(scopeEntry, SCOPE.names));

export function scopeOf(entries: readonly string[] = [], redact: Redact): PlaybookScope {
  const pairs = entries.map((entry) => SCOPE_ENTRY.exec(entry) ?? []);
  return Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.toLowerCase(), redact(value)]));
}
