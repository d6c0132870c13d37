import { anyOf, type Page } from "../extraction/page.ts";
import { FRAME } from "../extraction/shapes.ts";
import { isVague, saysLittle } from "../extraction/vocabulary.ts";
import { fileName } from "../identity/paths.ts";

/** Faults whose words are the same wherever in a program they happen, so that only the place tells. */
const PLACELESS = anyOf([
  /^(?:java\.lang\.|System\.)?(?:NullPointer|NullReference|\w*IndexOutOf\w+|Arithmetic|ClassCast|Index|ZeroDivision|DivisionByZero|Recursion|StackOverflow|Syntax|Indentation|Tab|NotImplemented)(?:Error|Exception)\b/,
  /^[\w.$]+$|'NoneType'|[Cc]annot (?:read|set) propert|Maximum call stack|for nil\b|divided by 0|\bon null\b/,
  /runtime error:|nil map|on an? `(?:None|Err)` value|index out of bounds|attempt to \w+|explicit panic|not yet implemented/,
]);
/** Many tests compare the same values, and a runner in no known format may throw them as any class. */
const COMPARES_VALUES = /\bassert| [=!]==? |\bexpected\b.{1,200}\b(?:got|was|to (?:be|equal))\b/i;

const FOREIGN =
  /node_modules|node:|site-packages|dist-packages|<frozen|\/lib\/(?:python|ruby)|\/gems\/|java\.base|\/rustc\/|\/src\/(?:runtime|testing)\/|\) (?:internal|native)\b|\(\w*Assert\w*\.(?:java|kt):/;
const FILE_IN_FRAME = /([^\s"'(]+\.[A-Za-z][A-Za-z\d]*)(?:", line |:|\()\d/;
const FUNCTION_IN_FRAME = /, in (\w+)|^\s+at (?:async |new )?([\w.$]+) ?\(|:in [`']([\w#.]+)'/;
const NAME_IN_FRAME = /^[^\w<]?([A-Za-z_](?:[\w$-]|::|[.#](?=[A-Za-z_]))*)\W{0,3}$/;
const JOINING_WORD = /^(?:at|in|from|by|file|line|async|new|function|main|chunk)$/i;

export interface Place {
  name: string;
  index: number;
}

/**
 * Where an exception happened, if its words do not tell it from others. That is so for the runtime's own
 * faults, and for a vague message that the project's code has thrown itself.
 */
export function placeOf(page: Page, message: string, innermostFirst: number[]): Place | undefined {
  const isPlaceless = PLACELESS.test(message) || saysLittle(message) || COMPARES_VALUES.test(message);
  if (!isPlaceless && !isVague(message)) return undefined;
  const place = ownPlace(page, innermostFirst);
  const thrower = innermostFirst.find((index) => FRAME.test(page.at(index)) || index === place?.index);
  return isPlaceless || place?.index === thrower ? place : undefined;
}

/** The file and function of the first frame in the project's own code. */
export function ownPlace(page: Page, innermostFirst: number[]): Place | undefined {
  for (const index of innermostFirst) {
    const line = page.at(index);
    const file = FILE_IN_FRAME.exec(line)?.[1];
    if (file === undefined || FOREIGN.test(line)) continue;
    const routine = FUNCTION_IN_FRAME.exec(line)?.slice(1).find(Boolean) ?? namesBeside(line, file);
    return { name: `${fileName(file)} ${routine}`.trimEnd(), index };
  }
  return undefined;
}

/** In a frame of unknown form, the function is among the other words. */
function namesBeside(frame: string, file: string): string {
  const words = frame.split(/\s/).filter((word) => !word.includes(file));
  const names = words.flatMap((word) => NAME_IN_FRAME.exec(word)?.[1] ?? []);
  return names.filter((name) => !JOINING_WORD.test(name)).join(" ");
}
