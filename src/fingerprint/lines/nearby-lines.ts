import { anyOf } from "../../core/text/patterns.ts";
import { isTroubled } from "./line-kinds.ts";
import { indentOf, type OutputLines } from "./output-lines.ts";
import { COMMENT, INTRODUCES } from "./shapes.ts";

/** A whole sentence may give a reason. */
const STATEMENT = /\b(?:is|are|was|were|has|have|had|needs?|because)\b/;
/** What a report has, and a script's passing remark seldom does. */
const OF_A_REPORT = anyOf([
  /["`‘<>{};|│]|(?<!\w)'|\w\(| = /, // a quotation, code or a table
  /\w\.[A-Za-z]|[A-Za-z]_[A-Za-z]|[a-z][A-Z]/, // a file or an identifier
  /^(?:[^\w[]|\d+[.)] )/, // an item of a list
]);
/** "Notes are in out/notes.txt" has a verb and a file, and only says where something is. */
const SAYS_WHERE = /^[A-Z][a-z]+(?: [a-z]+){0,3} (?:in|at|to|from|under) [\w.~-]*\/[\w./-]+$/;
/** A title between two signs is no item of a list. */
const DECORATED = /^([*=#~-]+) (.+) \1$/;
/** Nor is a line behind a picture, unless that is one of alarm, with which a runner may mark a test. */
const PICTURE = /^(?!💥|🔴|🚨|🚫|🛑|💔|👎)(?:[\ud83c-\ud83e][\udc00-\udfff]|[✨⚡⚙⏱⏳✅])\ufe0f? +/;
const COMMENT_END = / ?(?:\*\/|-->|\*\))$/;
/** A sentence, a title or a field. Echoed source and a tool's terse reasons seldom open so. */
const WORDED_AS_REMARK = /^(?:\W+ )?[A-Z][A-Za-z']*[,:]? \S|^\W+ \w.* \W+$|^[a-z]+(?:: |=)\S+$/;
const CODE = /[;{}]$|\w\(| :?= |^(?:-+>|\()/;
const ONLY_A_PLACE = /^\S+\.\w+:\d+:\d+$/;
const ONLY_A_FILE = /^(?:# )?[\w./-]*[A-Za-z]\.[a-z]\w*:?$/;

/** It speaks of trouble, gives a place, or its layout makes it a part of something. */
export function isTied(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  return indentOf(line) > 0 || isTroubled(line) || ONLY_A_PLACE.test(line);
}

/** It may go on with what an error above it has begun. */
export function mayContinue(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  const previous = output.at(index - 1) || output.at(index - 2);
  if (isTied(output, index) || INTRODUCES.test(line) || INTRODUCES.test(previous)) return true;
  return STATEMENT.test(line) && !SAYS_WHERE.test(line);
}

/** Nothing in its form speaks against its being a script's remark. */
export function isPlain(output: OutputLines, index: number): boolean {
  return !mayContinue(output, index) && !hasFormOfReport(output.at(index));
}

/** It is plain, and its form even speaks for its being a remark. */
export function isRemark(output: OutputLines, index: number): boolean {
  return isPlain(output, index) && WORDED_AS_REMARK.test(output.at(index));
}

export function isFileHeading(line: string): boolean {
  return ONLY_A_FILE.test(line);
}

export function readsAsCode(line: string): boolean {
  return CODE.test(line);
}

/** A comment of the input, unlike a runner's report behind the same sign. */
export function isPlainComment(line: string): boolean {
  if (!COMMENT.test(line.trimStart())) return false;
  const text = line.trimStart().replace(COMMENT, "").replace(COMMENT_END, "");
  return indentOf(text) < 2 && !isTroubled(text) && !text.includes(":") && !hasFormOfReport(text.trim());
}

function hasFormOfReport(line: string): boolean {
  return !SAYS_WHERE.test(line) && OF_A_REPORT.test(line.replace(PICTURE, "").replace(DECORATED, "$2"));
}
