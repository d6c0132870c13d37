import { type MaskSpan, SECRET_MASK } from "../masks.ts";
import { isPlaceholder } from "../placeholders.ts";
import { isWords, looksGenerated, mixesLettersAndDigits } from "../value-forms.ts";

export interface RedactionRule {
  /** Lower-case literals. The rule runs only on text that contains one of them, ignoring case. */
  hints: readonly string[];
  find(text: string): MaskSpan[];
}

interface HideOptions {
  mask?: string;
  /** A match is hidden only if its value passes this test. */
  when?: (value: string) => boolean;
}

/**
 * Makes a rule that hides the regex's first group, which must be at the end of the match, or else the whole
 * match. Pass a function to build a regex only when the rule runs.
 */
export function hide(
  hints: readonly string[],
  pattern: RegExp | ((text: string) => RegExp),
  { mask = SECRET_MASK, when }: HideOptions = {},
): RedactionRule {
  const find = (text: string) => {
    const spans: MaskSpan[] = [];
    for (const match of text.matchAll(typeof pattern === "function" ? pattern(text) : pattern)) {
      const value = match[1] ?? match[0];
      const end = match.index + match[0].length;
      if (when?.(value) ?? true) spans.push({ start: end - value.length, end, mask });
    }
    return spans;
  };
  return { hints, find };
}

/** Restricts a costly rule whose hints are common to text that also matches the cheaper regex `sign`. */
export function onlyWith(sign: RegExp, { hints, find }: RedactionRule): RedactionRule {
  return { hints, find: (text) => (sign.test(text) ? find(text) : []) };
}

const QUOTES = /^["']|["']$/g;

export const unlessPlaceholder: HideOptions = { when: (value) => !isPlaceholder(value.replace(QUOTES, "")) };
export const unlessWords: HideOptions = { when: (value) => !isPlaceholder(value) && !isWords(value) };
export const ifGenerated: HideOptions = { when: looksGenerated };
export const ifLettersAndDigits: HideOptions = { when: mixesLettersAndDigits };
