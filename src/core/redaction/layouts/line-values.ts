// In .env, properties and YAML files, an unquoted value runs to the end of its line and may hold spaces. In a
// command or a sentence it ends at the first space. This file tells the two apart.

import type { NamedValue } from "../code-references.ts";
import { isVariableName, type SecretNameKind } from "../names.ts";
import { isPlaceholder, standsForAValue } from "../placeholders.ts";
import { lineBefore, matchAt, type TextValue, valueAt } from "../read-value.ts";
import { isPath } from "../value-forms.ts";

/**
 * What may precede a file's line when a tool prints it: grep's `file:3:`, a service's label, a line number, a
 * diff's sign, or `export`.
 */
const STARTS_LINE =
  /^(?:[\w./-]+[:-]\d+[:-]|[\w./-]+:(?! )|[\w.-]+ +\| |#\d+ [\d.]+ | *\d+(?:\t|→| \| ))?[ \t>+~-]*(?:export |ENV )?$/;
/** A message that quotes a file's line after a colon: `invalid line: PASSWORD=…`. */
const QUOTES_LINE = /: (?:export )?$/;
/** The value's first word, and the further words up to a comment, an arrow or the next variable. */
const WORDS_OF_LINE = /(\S+)((?:[ \t]{1,8}(?!#|[\w.-]{1,80}=|(?:[-=]>|→) )\S+){0,40})/y;
/** Mail providers issue app passwords as four groups of four letters. */
const GROUPED_PASSWORD = /[a-z]{4}(?: [a-z]{4}){3}\b/y;

const PROGRAMS =
  "npm npx pnpm yarn bunx? node deno tsx python[\\d.]* pip3? pytest uv poetry ruby bundle rails rake php composer " +
  "java mvn gradle dotnet go cargo mix make just docker podman kubectl helm terraform pulumi ansible\\S* aws gcloud az " +
  "git gh curl wget ssh psql pg_\\w+ createdb mysql\\w* mongo\\w* redis-cli (?:ba|z)?sh sudo env exec waysign";
/**
 * Text after the first word which shows that the line is a command: a known program, a path, a flag or an
 * operator.
 */
const COMMAND = new RegExp(
  String.raw`^\s+(?:${PROGRAMS.replaceAll(" ", "|")})(?!\S)|\s(?:--?[A-Za-z]|\.{0,2}/\w|\w+/\w|(?:&&|\|\|?|[;\\>]|2>&1)(?!\S))`,
);
/** Text after the first word that starts like the rest of a sentence: `PASSWORD=x in .env`. */
const SENTENCE =
  /^\s+(?:in|to|for|and|or|is|was|on|with|as|from|before|first|then|when|but|must|should|[a-z]{3,}ed)\b|^\s+\(/;
/** A second short common word. A passphrase such as "salt and pepper" may have one, but seldom two. */
const GOES_ON_AS_SENTENCE =
  /\S\s+(?:the|an?|it|be|in|to|for|is|of|not|your|before|when|first|\.env\S*)(?!\S)/;
const SOURCE_CODE = /[(){}[\]"'`=;]|,$|^\s+(?:or|if|[|?+]{1,2})\s/;
const ENDS_STATEMENT = /;$/;

/**
 * The value up to the end of its line, if the line is from such a file. Otherwise undefined, and the value
 * stays as `readValue` read it.
 */
export function readLineValue(
  text: string,
  assignment: NamedValue,
  nameKind: SecretNameKind,
): TextValue | undefined {
  const { name, nameAt, separator, value } = assignment;
  const isVariable = isVariableName(name) && separator === "=";
  if (value.form === "quoted" || standsForAValue(value.text) || isPath(value.text)) return undefined;
  if (nameKind !== "password" && !(separator.includes("=") && nameKind === "credential")) return undefined;

  const before = lineBefore(text, nameAt);
  const startsLine = STARTS_LINE.test(before);
  if (!startsLine && !(isVariable && QUOTES_LINE.test(before))) {
    const groups = isPlaceholder(value.text) ? undefined : matchAt(GROUPED_PASSWORD, text, value.start)?.[0];
    return groups === undefined ? undefined : valueAt(value.start, groups, "quoted");
  }

  const [all = "", first = "", rest = ""] = matchAt(WORDS_OF_LINE, text, value.start) ?? [];
  if (isVariable) {
    const endsAtSpace =
      ENDS_STATEMENT.test(first) ||
      COMMAND.test(rest) ||
      (SENTENCE.test(rest) && (!startsLine || GOES_ON_AS_SENTENCE.test(rest)));
    const whole = endsAtSpace && rest ? first.replace(ENDS_STATEMENT, "") : all;
    // Inside a message, a value of one word is left to `readValue`, which drops the message's punctuation
    // after it.
    return startsLine || whole.includes(" ") ? valueAt(value.start, whole, "quoted") : undefined;
  }
  // A line that starts with `passwd: ` is an error message of the program passwd.
  if (!/[:=]/.test(separator) || (name === "passwd" && separator === ": ") || isPlaceholder(value.text))
    return undefined;
  return rest === "" || SOURCE_CODE.test(rest) || COMMAND.test(rest)
    ? undefined
    : valueAt(value.start, all, "quoted");
}
