// Fills <node> and the like from what the caller has stated. An agent may paste the result into a shell.
import { shellLine } from "../../core/text/text.ts";

/** Values by name. None starts with a dash, or has a line break. */
export type Scope = Readonly<Record<string, string>>;

const PLACEHOLDER = /(["']?)<([a-z][\w-]*)>(["']?)/gi;

export function filled(template: string, scope: Scope): string {
  return template.replace(PLACEHOLDER, (whole, open: string, name: string, close: string, place: number) => {
    const value = Object.hasOwn(scope, name.toLowerCase()) ? scope[name.toLowerCase()] : undefined;
    if (value === undefined) return whole;
    const word = shellLine([value]);
    if (word === value) return open + value + close;
    const [before, after] = [template.slice(0, place), template.slice(place + whole.length)];
    return open === close && !mayBeQuoted(before, after, value) ? word : whole;
  });
}

/** Inside other quotes ours would not hold, and prose has apostrophes too. There the placeholder stays visible. */
function mayBeQuoted(before: string, after: string, value: string): boolean {
  const marks = /[`\\]/.test(value) ? ['"', "'", "`"] : ['"', "'"];
  return before.endsWith("\\") || marks.some((mark) => before.includes(mark) && after.includes(mark));
}
