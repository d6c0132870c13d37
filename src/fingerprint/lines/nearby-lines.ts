// Judges by its form whether a line near an error belongs to the error's report, or is unrelated text that a
// script printed, such as `Using the staging profile`. These are heuristics for tools that no reader knows.

import { anyOf } from "../../core/text/patterns.ts";
import { indentOf } from "../../core/text/text.ts";
import { hasErrorWords } from "./line-kinds.ts";
import type { OutputLines } from "./output-lines.ts";
import { COMMENT, ENDS_IN_COLON } from "./shapes.ts";

/** The verbs of a full sentence, which may give the error's reason. */
const STATEMENT = /\b(?:is|are|was|were|has|have|had|needs?|because)\b/;
/** Syntax that error reports often have, and a script's status messages seldom do. */
const REPORT_SYNTAX = anyOf([
  /["`‘<>{};|│]|(?<!\w)'|\w\(| = /, // a quotation, code or a table
  /\w\.[A-Za-z]|[A-Za-z]_[A-Za-z]|[a-z][A-Z]/, // a file or an identifier
  /^(?:[^\w[]|\d+[.)] )/, // an item of a list
]);
/** "Notes are in out/notes.txt" has a verb and a file, but only says where something is. */
const SAYS_WHERE = /^[A-Z][a-z]+(?: [a-z]+){0,3} (?:in|at|to|from|under) [\w.~-]*\/[\w./-]+$/;
/** A title such as `=== Build ===`, whose leading signs do not make it a list item. */
const DECORATED = /^([*=#~-]+) (.+) \1$/;
/**
 * A decorative emoji, which makes no list item either. An alarming one may mark a failed test, so it stays.
 */
const LEADING_EMOJI = /^(?!💥|🔴|🚨|🚫|🛑|💔|👎)(?:[\ud83c-\ud83e][\udc00-\udfff]|[✨⚡⚙⏱⏳✅])\ufe0f? +/;
const COMMENT_END = / ?(?:\*\/|-->|\*\))$/;
/**
 * A capitalised sentence, a title, or `name: value`. Source and terse error reasons seldom look like these.
 */
const STATUS_MESSAGE = /^(?:\W+ )?[A-Z][A-Za-z']*[,:]? \S|^\W+ \w.* \W+$|^[a-z]+(?:: |=)\S+$/;
const CODE = /[;{}]$|\w\(| :?= |^(?:-+>|\()/;
const ONLY_A_POSITION = /^\S+\.\w+:\d+:\d+$/;
const ONLY_A_FILE = /^(?:# )?[\w./-]*[A-Za-z]\.[a-z]\w*:?$/;

/** Whether a line is indented, has an error word, or is only a position such as `a.c:3:7`. */
export function looksRelated(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  return indentOf(line) > 0 || hasErrorWords(line) || ONLY_A_POSITION.test(line);
}

/** Whether a line may continue an error above it: it looks related, a colon links it, or it is a sentence. */
export function mayContinue(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  const previous = output.at(index - 1) || output.at(index - 2);
  if (looksRelated(output, index) || ENDS_IN_COLON.test(line) || ENDS_IN_COLON.test(previous)) return true;
  return STATEMENT.test(line) && !SAYS_WHERE.test(line);
}

/** Whether nothing in a line's form connects it with an error. */
export function mayBeUnrelated(output: OutputLines, index: number): boolean {
  return !mayContinue(output, index) && !hasReportSyntax(output.at(index));
}

/** Whether a line may be unrelated, and is also worded like a script's status message. */
export function isStatusMessage(output: OutputLines, index: number): boolean {
  return mayBeUnrelated(output, index) && STATUS_MESSAGE.test(output.at(index));
}

/** Whether a line is only a file's name, as tools print above the errors in that file. */
export function isFileHeading(line: string): boolean {
  return ONLY_A_FILE.test(line);
}

export function readsAsCode(line: string): boolean {
  return CODE.test(line);
}

/**
 * Whether a line is a comment from the tool's input. TAP runners print their reports behind `#` too, but
 * those are indented or have error words, colons or code.
 */
export function isPlainComment(line: string): boolean {
  if (!COMMENT.test(line.trimStart())) return false;
  const text = line.trimStart().replace(COMMENT, "").replace(COMMENT_END, "");
  return indentOf(text) < 2 && !hasErrorWords(text) && !text.includes(":") && !hasReportSyntax(text.trim());
}

function hasReportSyntax(line: string): boolean {
  return (
    !SAYS_WHERE.test(line) && REPORT_SYNTAX.test(line.replace(LEADING_EMOJI, "").replace(DECORATED, "$2"))
  );
}
