import { anyOf } from "../../core/text/patterns.ts";
import { isVague, lacksReason, saysLittle } from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { FRAME } from "../lines/shapes.ts";
import { fileName } from "../normalisation/paths.ts";

/** Faults whose words are the same wherever in a program they happen, so that only the place tells. */
const PLACELESS = anyOf([
  /^(?:java\.lang\.|System\.)?(?:NullPointer|NullReference|\w*IndexOutOf\w+|Arithmetic|ClassCast|Index|ZeroDivision|DivisionByZero|Recursion|StackOverflow|Syntax|Indentation|Tab|NotImplemented)(?:Error|Exception)\b/,
  /^[\w.$]+$|'NoneType'|[Cc]annot (?:read|set) propert|Maximum call stack|for nil\b|divided by 0|\bon null\b/,
  /runtime error:|nil map|on an? `(?:None|Err)` value|index out of bounds|attempt to \w+|explicit panic|not yet implemented/,
]);
/** Many tests compare the same values, and a runner in no known format may throw them as any class. */
const COMPARES_VALUES = /\bassert| [=!]==? |\bexpected\b.{1,200}\b(?:got|was|to (?:be|equal))\b/i;

/** A library throws these at a caller that has misused it, so the fault is the caller's. */
const OF_MISUSE =
  /\b(?:Type|Range|Value|Argument|NoSuchElement|Illegal[A-Z][a-z]+|InvalidOperation|UnsupportedOperation|ConcurrentModification)(?:Error|Exception)\b/;
/** Ruby puts the class behind the message, and PHP the place. Neither says what the message is about. */
const APPENDIX = / \([\w:]+\)$| in \S+:\d+$/;

const FOREIGN =
  /node_modules|node:|site-packages|dist-packages|<frozen|\/lib\/(?:python|ruby)|\/gems\/|java\.base|\/rustc\/|\/src\/(?:runtime|testing)\/|\) (?:internal|native)\b|\(\w*Assert\w*\.(?:java|kt):/;
const FILE_IN_FRAME = /([^\s"'(]+\.[A-Za-z][A-Za-z\d]*)(?:", line |:|\()\d/;
const FUNCTION_IN_FRAME =
  /, in (\w+)|^\s+at (?:async |new )?([\w.$]+) ?\(|:in [`'](?:[^']{1,30} in )?([^']{1,200})'|\d\): ([\w\\>:-]+)\(/;
/** Go gives the function on the line above its file. */
const FUNCTION_ABOVE_FRAME = /^([\w/-]+\.[\w./*()-]+)\([^()]*\)$/;
const GIVES_FILE = /[:(]\d|, line \d/;
const NAME_IN_FRAME = /^[^\w<]?([A-Za-z_](?:[\w$-]|::|[.#](?=[A-Za-z_]))*)\W{0,3}$/;
const JOINING_WORD = /^(?:at|in|from|by|file|line|async|new|function|main|chunk)$/i;

export interface Place {
  name: string;
  index: number;
  /** The lines from which the name was read. */
  evidence: number[];
}

/**
 * Where an exception happened, if its words do not tell it from others. That is so for the runtime's own
 * faults, and for a vague message that the project's code has thrown itself or brought on by a wrong call.
 */
export function placeOf(output: OutputLines, message: string, innermostFirst: number[]): Place | undefined {
  if (!isPlaceless(message) && !isVague(message.replace(APPENDIX, ""))) return undefined;
  const place = ownPlace(output, innermostFirst);
  if (isPlaceless(message) || (OF_MISUSE.test(message) && !lacksReason(message))) return place;
  // A trace's heading and a built-in function have no file, and are not who threw.
  const isCall = (index: number) => FRAME.test(output.at(index)) && GIVES_FILE.test(output.at(index));
  const thrower = innermostFirst.find((index) => isCall(index) || index === place?.index);
  return place?.index === thrower ? place : undefined;
}

export function isPlaceless(message: string): boolean {
  return PLACELESS.test(message) || saysLittle(message) || COMPARES_VALUES.test(message);
}

/** The file and function of the first frame in the project's own code. */
export function ownPlace(output: OutputLines, innermostFirst: number[]): Place | undefined {
  for (const index of innermostFirst) {
    const line = output.at(index);
    const file = FILE_IN_FRAME.exec(line)?.[1];
    if (file === undefined || FOREIGN.test(line)) continue;
    const routine = FUNCTION_IN_FRAME.exec(line)?.slice(1).find(Boolean) ?? namesBeside(line, file);
    const above = routine === "" ? FUNCTION_ABOVE_FRAME.exec(output.at(index - 1))?.[1] : undefined;
    if (above) return { name: `${fileName(file)} ${above}`, index, evidence: [index - 1, index] };
    return { name: `${fileName(file)} ${routine}`.trimEnd(), index, evidence: [index] };
  }
  return undefined;
}

/** In a frame of unknown form, the function is among the other words. */
function namesBeside(frame: string, file: string): string {
  const words = frame.split(/\s/).filter((word) => !word.includes(file));
  const names = words.flatMap((word) => NAME_IN_FRAME.exec(word)?.[1] ?? []);
  return names.filter((name) => !JOINING_WORD.test(name)).join(" ");
}
