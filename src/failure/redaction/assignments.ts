import { JUDGED_VALUE_CHARS_MAX } from "../limits.ts";
import { SECRET_MASK, type Span } from "./masks.ts";
import { secrecyOf } from "./names.ts";
import { isPlaceholder, isSecretValue, looksMachineMade, type Setting } from "./values.ts";

const NAME = String.raw`[\w.-]{2,80}`;
const SPACE = String.raw`[ \t]{0,40}`;
/** Comparisons (`==`) and scopes (`::`) tie nothing. */
const TIE = [
  "=>|[:?]=|=(?!=)",
  ": ?str(?:ing)? =", // a declaration with a type
  String.raw`:\n(?=[ \t]{1,40}[^\s:]{1,200}$)`, // YAML with the value on the next line
  ":(?!:)|：",
  "%3[Dd]", // an equals sign inside an address
].join("|");
/** `name=`, `"name": ` or `['name'] => `. */
const KEY = String.raw`(${NAME})(?:\\{0,3}["'])?\]?(${SPACE}(?:${TIE})${SPACE})`;
const ELEMENT = String.raw`(?<=<)(${NAME})>(?=[^<\n]{1,400}</)`;
const FLAG = String.raw`(-${NAME})[ \t]+(?!-)`;
const NAME_AND_TIE = new RegExp(String.raw`(?<![\w.-])(?:${KEY}|${ELEMENT}|${FLAG})`, "gm");

/** Also the quote of JSON inside JSON, and of a Python bytes literal. */
const OPENING_QUOTE = /[bru]?(\\{0,3}["'`])/y;
/** A bare value ends at a space or a quote, at the next field, or at a closing tag. */
const BARE_VALUE = new RegExp(
  String.raw`(?:(?![&;,][\w .-]{1,40}=|</|\\n)[^\s"'\x60]){1,${JUDGED_VALUE_CHARS_MAX}}`,
  "y",
);
const REST_OF_WORD = /[^\s"'`]*/y;
const CLOSING_PUNCTUATION = /[,;)}\]\\]{1,8}:?$/;
/** After `prompt("Password: "` the quote closes a string, and opens none. */
const AFTER_A_STRING = /[)\],;\s]/;
const END_OF_LINE = /[,;]?[ \t]*(?:#|\n|$)|[,})]/y;
/** YAML's `|` and `>`, with the indented lines that follow. */
const BLOCK_SCALAR = /([|>][-+]?\n([ \t]+))[^\n]*(?:\n\2[^\n]*){0,100}/y;
const START_OF_LINE = /(?<=^[ \t]{0,40})/my;
const SEVERAL_WORDS = /(\w+)(?: [^\s#=]+){1,24}$/my;
const STARTS_AS_LINE_NUMBER = /^\d+(?::|$)/;

interface Value {
  start: number;
  value: string;
  setting: Setting;
}

/** Values that their name gives away, in variables, flags, queries, JSON, YAML, XML and source code. */
export function findAssignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let hiddenUpTo = 0;
  for (const match of text.matchAll(NAME_AND_TIE)) {
    const [, key, keyTie, element, flag] = match;
    const name = key ?? element ?? flag ?? "";
    const secrecy = match.index >= hiddenUpTo && secrecyOf(name);
    if (!secrecy) continue;

    const tie = keyTie ?? (element ? "=" : " ");
    const valueAt = match.index + match[0].length;
    const { start, value, setting } =
      (secrecy === "password" && readPassphrase(text, match.index, valueAt)) || readValue(text, valueAt, tie);
    if (tie === ":" && setting !== "quoted" && STARTS_AS_LINE_NUMBER.test(value)) continue;

    // `--password word` is a command, but `--token is required` is a sentence.
    const isPasswordFlag = flag !== undefined && secrecy === "password" && value.length > 5;
    const isFile = text.charAt(match.index - 1) === "/" && tie.startsWith(":");
    const isSecret = isFile
      ? looksMachineMade(value)
      : isSecretValue(value, secrecy, isPasswordFlag ? "ends line" : setting);
    if (!isSecret) continue;

    hiddenUpTo = start + value.length;
    const goesOn = setting !== "quoted" && value.length === JUDGED_VALUE_CHARS_MAX;
    if (goesOn) hiddenUpTo += matchAt(REST_OF_WORD, text, hiddenUpTo)?.[0].length ?? 0;
    spans.push({ start, end: hiddenUpTo, mask: SECRET_MASK });
  }
  return spans;
}

function readValue(text: string, at: number, tie: string): Value {
  const quote = matchAt(OPENING_QUOTE, text, at);
  if (quote) {
    const start = at + quote[0].length;
    return { start, value: upToClosingQuote(text, start, quote[1] ?? ""), setting: "quoted" };
  }

  const block = matchAt(BLOCK_SCALAR, text, at);
  if (block) {
    const lead = block[1]?.length ?? 0;
    return { start: at + lead, value: block[0].slice(lead), setting: "quoted" };
  }

  const word = matchAt(BARE_VALUE, text, at)?.[0] ?? "";
  const value = word.replace(CLOSING_PUNCTUATION, "");
  if (tie === "=" || tie.startsWith("%")) return { start: at, value, setting: "attached" };
  const endsLine = matchAt(END_OF_LINE, text, at + value.length) !== null;
  return { start: at, value, setting: endsLine ? "ends line" : "within line" };
}

/** In YAML a value needs no quotes to have spaces. */
function readPassphrase(text: string, nameAt: number, valueAt: number): Value | undefined {
  // A line that starts with `passwd: ` is a complaint of that program.
  if (text.startsWith("passwd: ", nameAt)) return undefined;
  if (!matchAt(START_OF_LINE, text, nameAt) || !text.startsWith(": ", valueAt - 2)) return undefined;
  const [value, firstWord = ""] = matchAt(SEVERAL_WORDS, text, valueAt) ?? [];
  if (value === undefined || isPlaceholder(firstWord)) return undefined;
  return { start: valueAt, value, setting: "quoted" };
}

/** A quote that never closes, as in a clipped line, holds the rest of the line. */
function upToClosingQuote(text: string, start: number, quote: string): string {
  if (AFTER_A_STRING.test(text.charAt(start))) return "";
  for (let position = start; position < text.length; position++) {
    if (text.startsWith(quote, position) || text[position] === "\n") return text.slice(start, position);
    if (text[position] === "\\") position++;
  }
  return text.slice(start);
}

export function matchAt(stickyPattern: RegExp, text: string, position: number): RegExpExecArray | null {
  stickyPattern.lastIndex = position;
  return stickyPattern.exec(text);
}
