// A pattern to redact may come with a clone, and then runs on every call. So it must not hang.

import { changeFlags, turnOn } from "../startup/v8-flags.ts";
import { REDACT_PATTERN_CHARS_MAX } from "./limits.ts";

const ORDINARY_TEXT = "Error: cannot find module";
const ESCAPES_AND_CLASSES = /\\.|\[(?:\\.|[^\]\\])*\]/g;
const INNERMOST_GROUP = /\((?:\?[:=!]|\?<[=!]|\?<\w+>)?([^()]*)\)([+*]|\{\d+,\})?/;

/** Completes "this pattern …", or undefined for one that is fine. */
export function patternProblem(source: string): string | undefined {
  if (source.length > REDACT_PATTERN_CHARS_MAX) return `has more than ${REDACT_PATTERN_CHARS_MAX} characters`;
  if (/\\[pP]\{|\(\?[a-z]+\)/.test(source))
    return "uses \\p{…} or a flag such as (?i). Write a class such as [Aa]";
  try {
    const pattern = new RegExp(source);
    if (pattern.test("")) return "matches empty text";
    if (pattern.test(ORDINARY_TEXT))
      return "matches ordinary words, and would make different failures look the same";
  } catch {
    return "is no valid JavaScript regular expression";
  }
  return hasNestedRepeat(source)
    ? "repeats a group that itself repeats or chooses, which can take for ever"
    : undefined;
}

/** Such as (a+)+ or (a|aa)*. Groups are folded from the inside out, each to a letter or to a repeat. */
function hasNestedRepeat(source: string): boolean {
  let shape = source.replace(ESCAPES_AND_CLASSES, "x");
  for (let group = INNERMOST_GROUP.exec(shape); group; group = INNERMOST_GROUP.exec(shape)) {
    const [whole, inside = "", repeat] = group;
    const isAmbiguous = /[+*|?]|,/.test(inside);
    if (repeat && isAmbiguous) return true;
    shape = shape.replace(whole, repeat || isAmbiguous ? "x+" : "x");
  }
  return false;
}

/** For what no look at a pattern can catch: V8 then changes to its linear engine when a match runs away. */
export function boundBacktracking(): void {
  changeFlags(turnOn("enable-experimental-regexp-engine-on-excessive-backtracks"));
}
