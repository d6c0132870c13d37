// In .env, properties and YAML files a value needs no quotes to hold spaces, commas or brackets.

import type { Assignment } from "../code-references.ts";
import { isVariableName, type Secrecy } from "../names.ts";
import { isPlaceholder, standsForAValue } from "../placeholders.ts";
import { lineBefore, matchAt, type Value, valueAt } from "../read-value.ts";
import { isPath } from "../value-forms.ts";

/** What stands before a file's line when it is shown: grep's place, a service's label, a number, a diff's sign. */
const STARTS_LINE =
  /^(?:[\w./-]+[:-]\d+[:-]|[\w./-]+:(?! )|[\w.-]+ +\| |#\d+ [\d.]+ | *\d+(?:\t|→| \| ))?[ \t>+~-]*(?:export |ENV )?$/;
const QUOTES_LINE = /: (?:export )?$/;
/** The first word, and the others up to a comment or the next variable. */
const WORDS_OF_LINE = /(\S+)((?:[ \t]{1,8}(?!#|[\w.-]{1,80}=|(?:[-=]>|→) )\S+){0,40})/y;
/** Mail providers hand out passwords for programs as four groups of four letters. */
const GROUPED_PASSWORD = /[a-z]{4}(?: [a-z]{4}){3}\b/y;

const PROGRAMS =
  "npm npx pnpm yarn bunx? node deno tsx python[\\d.]* pip3? pytest uv poetry ruby bundle rails rake php composer " +
  "java mvn gradle dotnet go cargo mix make just docker podman kubectl helm terraform pulumi ansible\\S* aws gcloud az " +
  "git gh curl wget ssh psql pg_\\w+ createdb mysql\\w* mongo\\w* redis-cli (?:ba|z)?sh sudo env exec waysign";
/** In a shell a value ends at the first space: a program, a path, a flag or an operator follows it. */
const COMMAND = new RegExp(
  String.raw`^\s+(?:${PROGRAMS.replaceAll(" ", "|")})(?!\S)|\s(?:--?[A-Za-z]|\.{0,2}/\w|\w+/\w|(?:&&|\|\|?|[;\\>]|2>&1)(?!\S))`,
);
const SENTENCE =
  /^\s+(?:in|to|for|and|or|is|was|on|with|as|from|before|first|then|when|but|must|should|[a-z]{3,}ed)\b|^\s+\(/;
/** A passphrase may have one small word, and seldom two. */
const GOES_ON_AS_SENTENCE =
  /\S\s+(?:the|an?|it|be|in|to|for|is|of|not|your|before|when|first|\.env\S*)(?!\S)/;
const SOURCE_CODE = /[(){}[\]"'`=;]|,$|^\s+(?:or|if|[|?+]{1,2})\s/;
const ENDS_STATEMENT = /;$/;

/** The value as far as its line goes, if the line is one of such a file. */
export function readLineValue(text: string, assignment: Assignment, secrecy: Secrecy): Value | undefined {
  const { name, nameAt, tie, value } = assignment;
  const isVariable = isVariableName(name) && tie === "=";
  if (value.setting === "quoted" || standsForAValue(value.text) || isPath(value.text)) return undefined;
  if (secrecy !== "password" && !(tie.includes("=") && secrecy === "credential")) return undefined;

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
    // Closing signs after a quoted line belong to the text around it.
    return startsLine || whole.includes(" ") ? valueAt(value.start, whole, "quoted") : undefined;
  }
  // A line that starts with `passwd: ` is a complaint of that program.
  if (!/[:=]/.test(tie) || (name === "passwd" && tie === ": ") || isPlaceholder(value.text)) return undefined;
  return rest === "" || SOURCE_CODE.test(rest) || COMMAND.test(rest)
    ? undefined
    : valueAt(value.start, all, "quoted");
}
