// Finds the file and function in a stack trace at which an exception happened. The location enters the
// signature only if the message alone would fit many different bugs.

import { anyOf } from "../../core/text/patterns.ts";
import { isVague, lacksReason, saysLittle } from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { FRAME } from "../lines/shapes.ts";
import { fileName } from "../normalisation/paths.ts";

/** Errors that read the same wherever they happen, such as a null pointer or a division by zero. */
const GENERIC_RUNTIME_ERROR = anyOf([
  /^(?:java\.lang\.|System\.)?(?:NullPointer|NullReference|\w*IndexOutOf\w+|Arithmetic|ClassCast|Index|ZeroDivision|DivisionByZero|Recursion|StackOverflow|Syntax|Indentation|Tab|NotImplemented)(?:Error|Exception)\b/,
  /^[\w.$]+$|'NoneType'|[Cc]annot (?:read|set) propert|Maximum call stack|for nil\b|divided by 0|\bon null\b/,
  /runtime error:|nil map|on an? `(?:None|Err)` value|index out of bounds|attempt to \w+|explicit panic|not yet implemented/,
]);
/** A failed assertion. Many tests compare the same values, and an unknown runner may throw any class. */
const COMPARES_VALUES = /\bassert| [=!]==? |\bexpected\b.{1,200}\b(?:got|was|to (?:be|equal))\b/i;

/** Classes that a library throws at a caller that has misused it, so the bug is in the caller. */
const MISUSE_EXCEPTION =
  /\b(?:Type|Range|Value|Argument|NoSuchElement|Illegal[A-Z][a-z]+|InvalidOperation|UnsupportedOperation|ConcurrentModification)(?:Error|Exception)\b/;
/** Ruby's ` (ArgumentError)` and PHP's ` in a.php:3` after a message. Neither makes it less vague. */
const MESSAGE_SUFFIX = / \([\w:]+\)$| in \S+:\d+$/;

/** A frame in a dependency, the runtime or an assertion helper, and not in the project's code. */
const LIBRARY_FRAME =
  /node_modules|node:|site-packages|dist-packages|<frozen|\/lib\/(?:python|ruby)|\/gems\/|java\.base|\/rustc\/|\/src\/(?:runtime|testing)\/|\) (?:internal|native)\b|\(\w*Assert\w*\.(?:java|kt):/;
const FILE_IN_FRAME = /([^\s"'(]+\.[A-Za-z][A-Za-z\d]*)(?:", line |:|\()\d/;
/** The function in a frame of Python, of JavaScript or Java, of Ruby, or of PHP. */
const FUNCTION_IN_FRAME =
  /, in (\w+)|^\s+at (?:async |new )?([\w.$]+) ?\(|:in [`'](?:[^']{1,30} in )?([^']{1,200})'|\d\): ([\w\\>:-]+)\(/;
/** Go prints the function on the line above its file: `main.total(...)`. */
const FUNCTION_ABOVE_FRAME = /^([\w/-]+\.[\w./*()-]+)\([^()]*\)$/;
const GIVES_FILE = /[:(]\d|, line \d/;
/** A word that could be a function's name, with a little punctuation around it. */
const NAME_IN_FRAME = /^[^\w<]?([A-Za-z_](?:[\w$-]|::|[.#](?=[A-Za-z_]))*)\W{0,3}$/;
const JOINING_WORD = /^(?:at|in|from|by|file|line|async|new|function|main|chunk)$/i;

export interface FrameLocation {
  /** The file and the function, such as `cart.py total`. */
  name: string;
  /** The index of the frame's line. */
  index: number;
  /** The indexes of the lines from which the name was read. */
  evidence: number[];
}

/**
 * Where an exception happened, if its message does not tell it from others. That holds for generic runtime
 * errors, and for a vague message that the project's code has thrown itself or caused by a wrong call.
 */
export function distinguishingLocation(
  output: OutputLines,
  message: string,
  innermostFirst: number[],
): FrameLocation | undefined {
  if (!needsLocation(message) && !isVague(message.replace(MESSAGE_SUFFIX, ""))) return undefined;
  const location = firstProjectFrame(output, innermostFirst);
  if (needsLocation(message) || (MISUSE_EXCEPTION.test(message) && !lacksReason(message))) return location;
  // A trace's heading and a built-in function give no file, so neither is taken for the thrower.
  const isCall = (index: number) => FRAME.test(output.at(index)) && GIVES_FILE.test(output.at(index));
  const thrower = innermostFirst.find((index) => isCall(index) || index === location?.index);
  return location?.index === thrower ? location : undefined;
}

/** Whether the same message could come from any part of a program. */
export function needsLocation(message: string): boolean {
  return GENERIC_RUNTIME_ERROR.test(message) || saysLittle(message) || COMPARES_VALUES.test(message);
}

/** The file and function of the first frame in the project's own code. */
export function firstProjectFrame(output: OutputLines, innermostFirst: number[]): FrameLocation | undefined {
  for (const index of innermostFirst) {
    const line = output.at(index);
    const file = FILE_IN_FRAME.exec(line)?.[1];
    if (file === undefined || LIBRARY_FRAME.test(line)) continue;
    const routine = FUNCTION_IN_FRAME.exec(line)?.slice(1).find(Boolean) ?? namesBeside(line, file);
    const above = routine === "" ? FUNCTION_ABOVE_FRAME.exec(output.at(index - 1))?.[1] : undefined;
    if (above) return { name: `${fileName(file)} ${above}`, index, evidence: [index - 1, index] };
    return { name: `${fileName(file)} ${routine}`.trimEnd(), index, evidence: [index] };
  }
  return undefined;
}

/** In a frame of unknown format, every name other than the file may be the function, so all are kept. */
function namesBeside(frame: string, file: string): string {
  const words = frame.split(/\s/).filter((word) => !word.includes(file));
  const names = words.flatMap((word) => NAME_IN_FRAME.exec(word)?.[1] ?? []);
  return names.filter((name) => !JOINING_WORD.test(name)).join(" ");
}
