import { REDACT_PATTERN_CHARS_MAX } from "../base/limits.ts";

export const PATTERN_FORM =
  `a list of regular expressions, each of at most ${REDACT_PATTERN_CHARS_MAX} characters, that match no empty ` +
  "text and repeat no group without bound if that holds a repeat or a choice";

const ESCAPES_AND_CLASSES = /\\.|\[(?:\\.|[^\]\\])*\]/g;
/** Such as (a+)+ or (a|aa)*, on which matching can take exponential time. */
const NESTED_REPEAT = /\(.*[+*}|].*\)(?:[+*]|\{\d+,\})/;

/** A pattern may come with a clone, and then runs on every call. */
export function isUsablePattern(source: string): boolean {
  if (
    source.length > REDACT_PATTERN_CHARS_MAX ||
    NESTED_REPEAT.test(source.replace(ESCAPES_AND_CLASSES, "x"))
  )
    return false;
  try {
    return !new RegExp(source).test("");
  } catch {
    return false;
  }
}
