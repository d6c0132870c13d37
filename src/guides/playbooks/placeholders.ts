// Fills placeholders such as `<node>` with the caller's `--set` values. An agent may paste the result into a
// shell, so a value is quoted where it needs to be.
import { shellLine } from "../../core/text/text.ts";

/** Placeholder values by name. The input check has refused any with a leading dash or a line break. */
export type PlaybookScope = Readonly<Record<string, string>>;

const PLACEHOLDER = /(["']?)<([a-z][\w-]*)>(["']?)/gi;

export function fillPlaceholders(template: string, scope: PlaybookScope): string {
  return template.replace(PLACEHOLDER, (whole, open: string, name: string, close: string, offset: number) => {
    const value = Object.hasOwn(scope, name.toLowerCase()) ? scope[name.toLowerCase()] : undefined;
    if (value === undefined) return whole;
    const word = shellLine([value]);
    if (word === value) return open + value + close;
    const [before, after] = [template.slice(0, offset), template.slice(offset + whole.length)];
    return open === close && !mayBeQuoted(before, after, value) ? word : whole;
  });
}

/**
 * Whether the placeholder might be inside quotes already, where adding quotes would not protect the value.
 * Quotes cannot be told from apostrophes in prose, so in any doubt the placeholder is left unfilled.
 */
function mayBeQuoted(before: string, after: string, value: string): boolean {
  const marks = /[`\\]/.test(value) ? ['"', "'", "`"] : ['"', "'"];
  return before.endsWith("\\") || marks.some((mark) => before.includes(mark) && after.includes(mark));
}
