// Checks the regular expressions in `redact.patterns`. One may come with a clone, and then runs on every
// call, so it must not hang.

import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { REDACT_PATTERN_CHARS_MAX } from "./limits.ts";

const ORDINARY_TEXT = "Error: cannot find module";

/** What is wrong with a pattern, worded to follow "this one". Undefined if nothing is. */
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

/** Such as (a+)+ or (a|aa)*: a repeat without a bound, of something that can match the same text in several ways. */
function hasNestedRepeat(source: string): boolean {
  let isFound = false;
  const check = ({ parent }: AST.Node): void => {
    for (let outer = parent; outer; outer = outer.parent)
      if (outer.type === "Quantifier" && outer.max === Number.POSITIVE_INFINITY) isFound = true;
  };
  visitRegExpAST(new RegExpParser().parsePattern(source), {
    onQuantifierEnter: (repeat) => repeat.min < repeat.max && check(repeat),
    onAlternativeEnter: (choice) => choice.parent.alternatives.length > 1 && check(choice),
  });
  return isFound;
}
