// A message's template is the message with its names, paths and numbers masked, such as
// `cannot stat …: Permission denied`. It identifies a kind of error, whichever file or name it is about.

import { isNamed } from "../classification/refusals.ts";

const MASK = "…";
/** Quoted text, or else a word. */
const PART = /(?<!\w)(["'])(.*?)\1(?!\w)|[^\s"',;:()[\]{}]+/g;
/** A path, an identifier or a number. A flag is none of these. */
const VARIABLE_PART = /^(?!--?[A-Za-z])(?:.*[/_\d<*?]|.*\w[.-]\w|.*[a-z][A-Z])/;
/** An environment variable is not masked, because a fix that sets one is of no use for another. */
const ENVIRONMENT_VARIABLE = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/;
const PATH_OR_PATTERN = /[*?[(]|^[^-].*[/.]\w/;
const PLAIN_WORD = /(?<!\S)[("']?-{0,2}[A-Za-z]{2}/g;
const MASKS_IN_A_ROW = /…(?:[ ,]+…)+/g;

/** The command's own arguments are not masked, because a fix for one of them seldom fits another. */
export function templateOf(message: string, args: readonly string[]): string {
  const masked = message.replace(PART, (part: string, _quote, quoted: string | undefined) => {
    const name = quoted ?? part.replace(/\.$/, "");
    const varies = quoted === undefined ? VARIABLE_PART.test(name) : !name.startsWith("-");
    return varies && !ENVIRONMENT_VARIABLE.test(name) && !args.some((arg) => isNamed(arg, name))
      ? MASK
      : part;
  });
  return masked.replace(MASKS_IN_A_ROW, MASK);
}

/**
 * The template with the command's path or glob masked too. Undefined if the message names no such operand.
 */
export function templateForAnyOperand(message: string, args: readonly string[]): string | undefined {
  const operand = args.find((arg) => PATH_OR_PATTERN.test(arg) && message.includes(arg));
  return operand && templateOf(message.replaceAll(operand, MASK), []);
}

export function countWords(template: string): number {
  return template.match(PLAIN_WORD)?.length ?? 0;
}
