import { SECRET_MASK, type Span } from "../masks.ts";
import { isPlaceholder } from "../placeholders.ts";
import { isUnlikeAName, isWords, looksMachineMade } from "../value-forms.ts";

export interface Rule {
  /** The rule runs, and its pattern is compiled, only on text that holds one of these in any case. */
  hints: readonly string[];
  find(text: string): Span[];
}

interface Hiding {
  mask?: string;
  when?: (value: string) => boolean;
}

/** Hides the pattern's capture group, which must end the match, or else the whole match. */
export function hide(
  hints: readonly string[],
  pattern: RegExp | ((text: string) => RegExp),
  { mask = SECRET_MASK, when }: Hiding = {},
): Rule {
  const find = (text: string) => {
    const spans: Span[] = [];
    for (const match of text.matchAll(typeof pattern === "function" ? pattern(text) : pattern)) {
      const value = match[1] ?? match[0];
      const end = match.index + match[0].length;
      if (when?.(value) ?? true) spans.push({ start: end - value.length, end, mask });
    }
    return spans;
  };
  return { hints, find };
}

/** For a costly rule whose hints are common: it runs only on text that also matches `sign`. */
export function onlyWith(sign: RegExp, { hints, find }: Rule): Rule {
  return { hints, find: (text) => (sign.test(text) ? find(text) : []) };
}

const QUOTES = /^["']|["']$/g;

export const real: Hiding = { when: (value) => !isPlaceholder(value.replace(QUOTES, "")) };
export const notWords: Hiding = { when: (value) => !isPlaceholder(value) && !isWords(value) };
export const machineMade: Hiding = { when: looksMachineMade };
export const unlikeAName: Hiding = { when: isUnlikeAName };
