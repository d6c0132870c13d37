// An error's words without its particulars, by which one kind of error is known under another name or path.
import { isNamed } from "../classification/refusals.ts";

const MASK = "…";
/** Quoted text, or else a word. */
const PART = /(?<!\w)(["'])(.*?)\1(?!\w)|[^\s"',;:()[\]{}]+/g;
/** A path, an identifier or a number. A flag is neither, and a full stop may close any word. */
const PARTICULAR = /^(?!--?[A-Za-z])(?:.*[/_\d<*?]|.*\w[.-]\w|.*[a-z][A-Z])/;
/** A remedy that sets one variable is of no use for another. */
const VARIABLE = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/;
const PATH_OR_PATTERN = /[*?[(]|^[^-].*[/.]\w/;
const PLAIN_WORD = /(?<!\S)[("']?-{0,2}[A-Za-z]{2}/g;
const MASKS_IN_A_ROW = /…(?:[ ,]+…)+/g;

/** The command's own arguments stay, since a remedy for one of them seldom fits another. */
export function shapeOf(message: string, args: readonly string[]): string {
  const masked = message.replace(PART, (part: string, _quote, quoted: string | undefined) => {
    const name = quoted ?? part.replace(/\.$/, "");
    const isParticular = quoted === undefined ? PARTICULAR.test(name) : !name.startsWith("-");
    return isParticular && !VARIABLE.test(name) && !args.some((arg) => isNamed(arg, name)) ? MASK : part;
  });
  return masked.replace(MASKS_IN_A_ROW, MASK);
}

/** Undefined where the message names none of the command's operands. */
export function shapeForAnyOperand(message: string, args: readonly string[]): string | undefined {
  const operand = args.find((arg) => PATH_OR_PATTERN.test(arg) && message.includes(arg));
  return operand && shapeOf(message.replaceAll(operand, MASK), []);
}

export function countWords(shape: string): number {
  return shape.match(PLAIN_WORD)?.length ?? 0;
}
