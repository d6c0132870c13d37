// Reads the value that follows a name: where it begins and ends, and whether it is quoted.

import { CONTEXT_CHARS_MAX, JUDGED_VALUE_CHARS_MAX } from "./limits.ts";
import { type MaskSpan, SECRET_MASK } from "./masks.ts";

/**
 * How a value is written. It is `quoted` if quotes or markup delimit it, and `attached` in `name=value`.
 * After a space, it either `ends line`, as in YAML, or is `within line`, where it may begin a sentence.
 */
export type ValueForm = "quoted" | "attached" | "ends line" | "within line";

/** A value in the text that is being redacted. `start` is the offset of its first character. */
export interface TextValue {
  start: number;
  /** The value without its quotes. */
  text: string;
  /** The offset after the value and its closing quote. */
  end: number;
  form: ValueForm;
}

/** A quote, including the `\"` of JSON inside JSON, and Python's `"""` and `b"`. */
const OPENING_QUOTE = /[bfru]?("{3}|'{3}|\\{0,3}["'`])/y;
/** A bare value ends at a space or a quote, at a closing tag, or where one of `separators` begins the next field. */
const bareValue = (separators: string): RegExp =>
  new RegExp(
    String.raw`(?:(?![${separators}][\w .-]{1,40}=|</|\\n)[^\s"'\x60]){1,${JUDGED_VALUE_CHARS_MAX}}`,
    "y",
  );
/** Only `name=value` can be part of a URL's query. After `name: `, an ampersand is part of the password. */
const [ATTACHED_VALUE, SPACED_VALUE] = [bareValue("&;,"), bareValue(";,")];
/** What Terraform and Pulumi print in place of a value. */
const WITHHELD = /\((?:sensitive|known after)[a-z ]{0,20}\)|\[secret\]/y;
const REST_OF_WORD = /[^\s"'`]*/y;
const CLOSING_PUNCTUATION = /[,;)}\]\\]{1,8}:?$/;
/** After `prompt("Password: "` the quote closes a string, and opens none. */
const AFTER_A_STRING = /\s|[)\],;](?![^\s"'`]{4,200}["'`])/y;
const END_OF_LINE = /[,;]?[ \t]*(?:#|\n|$)|[,})]| (?:[-=]>|→) /y;
/** YAML's `|` or `>`, with the indented lines that follow. */
const BLOCK_SCALAR = /([|>][-+]?\n([ \t]+))([^\n]*(?:\n\2[^\n]*){0,100})/y;
/** `<<EOT` with its lines, as in a shell or Terraform. */
const HERE_DOCUMENT = /(<<[-~]?([A-Z]{2,20})\n)((?:[^\n]*\n){0,100}?[^\n]*)(?=\n[ \t]*\2\b)/y;
/** The arrow in `"old" -> "new"`. */
const CHANGE_ARROW =
  /\]?[ \t]{1,40}(?:[-=]{1,2}>|→)[ \t]{1,40}|[ \t]{0,40}(?:[-=]{1,2}>|→)[ \t]{0,40}(?=\\{0,3}["'])/y;
/** A short parameter, as in `token: t => t.value`, where the arrow begins a function and not a new value. */
const PARAMETER = /^\(?[a-z]{0,3}$/;

/**
 * Reads the value at offset `at`. `isAttached` says that it follows an equals sign with no space around it.
 */
export function readValue(text: string, at: number, isAttached: boolean): TextValue {
  const quote = matchAt(OPENING_QUOTE, text, at);
  if (quote) {
    const [start, mark = ""] = [at + quote[0].length, quote[1]];
    const inside = upToClosingQuote(text, start, mark);
    const closed = start + inside.length;
    const end = text.startsWith(mark, closed) ? closed + mark.length : closed;
    return { start, text: inside, end, form: "quoted" };
  }

  const block = matchAt(BLOCK_SCALAR, text, at) ?? matchAt(HERE_DOCUMENT, text, at);
  if (block) return valueAt(at + (block[1]?.length ?? 0), block[3] ?? "", "quoted");

  const word =
    matchAt(WITHHELD, text, at)?.[0] ??
    (matchAt(isAttached ? ATTACHED_VALUE : SPACED_VALUE, text, at)?.[0] ?? "").replace(
      CLOSING_PUNCTUATION,
      "",
    );
  if (isAttached) return valueAt(at, word, "attached");
  return valueAt(at, word, matchAt(END_OF_LINE, text, at + word.length) ? "ends line" : "within line");
}

/** The value, and also the new one if it is the first of `"old" -> "new"`, as in a Terraform plan. */
export function withNewValue(text: string, old: TextValue): TextValue[] {
  const arrow = matchAt(CHANGE_ARROW, text, old.end);
  const isFunction = old.form !== "quoted" && PARAMETER.test(old.text) && arrow?.[0].includes("=");
  return arrow && !isFunction ? [old, readValue(text, old.end + arrow[0].length, false)] : [old];
}

export function valueAt(start: number, text: string, form: ValueForm): TextValue {
  return { start, text, end: start + text.length, form };
}

/**
 * The span that hides all of a value, even if only its first `JUDGED_VALUE_CHARS_MAX` characters were read.
 */
export function spanOf(text: string, value: TextValue): MaskSpan {
  const end = value.start + value.text.length;
  const goesOn = value.form !== "quoted" && value.text.length === JUDGED_VALUE_CHARS_MAX;
  const rest = goesOn ? (matchAt(REST_OF_WORD, text, end)?.[0].length ?? 0) : 0;
  return { start: value.start, end: end + rest, mask: SECRET_MASK };
}

/** The text inside a quote. If it never closes, as in a clipped line, that is the rest of the line. */
function upToClosingQuote(text: string, start: number, quote: string): string {
  if (matchAt(AFTER_A_STRING, text, start)) return "";
  for (let position = start; position < text.length; position++) {
    if (text.startsWith(quote, position) || text[position] === "\n") return text.slice(start, position);
    if (text[position] === "\\") position++;
  }
  return text.slice(start);
}

export function lineBefore(text: string, position: number): string {
  const before = text.slice(Math.max(0, position - CONTEXT_CHARS_MAX), position);
  return before.slice(before.lastIndexOf("\n") + 1);
}

export function lineAfter(text: string, position: number): string {
  return text.slice(position, position + CONTEXT_CHARS_MAX).split("\n", 1)[0] ?? "";
}

/** Runs a regex from `position`. With the `y` flag, it must match exactly there. */
export function matchAt(stickyPattern: RegExp, text: string, position: number): RegExpExecArray | null {
  stickyPattern.lastIndex = position;
  return stickyPattern.exec(text);
}
