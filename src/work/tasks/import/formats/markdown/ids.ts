// The ids that Markdown plans give their tasks, such as "T014" and "Task 3", and lists of them.

const NUMBER = String.raw`\d{1,9}(?:\.\d{1,9}){0,4}[a-z]?\b`;
const EMPHASIS = "[*`]{0,2}";
const COLON = String.raw`\s?[:.)·–—-](?=[\s*])`;
/** "T5 model" and "Task 3 is slow" start with no id, so these forms need a colon or other mark after them. */
const MARKED_ID = String.raw`(?:T|Task[ -]#?)${NUMBER}(?=[\]*\x60]|${COLON})`;
/** As in `T014 `, `**T014**: `, `[T014] ` or `Task 3: `. */
const LEADING_ID = new RegExp(
  String.raw`^(?<open>${EMPHASIS})\[?(?<id>T-?(?=\d\d)${NUMBER}|${MARKED_ID})\]?` +
    String.raw`(?:${COLON})?(?<close>${EMPHASIS})(?:${COLON})?\s+(?=\S)`,
  "i",
);
/** An id of one digit needs no colon if a title plainly starts after it, as in `T2 Add refunds`. */
const SHORT_ID = /^(?<id>T\d(?:\.\d{1,9}){0,4}) (?=\p{Lu}|[[`*])/u;
/** In a heading, an id needs no colon and no title after it. */
const HEADING_ID = new RegExp(String.raw`^(?<id>Task[ -]#?${NUMBER}):?(?:\s+|$)`, "i");

const RANGE = String.raw`\s?(?:-|–|\.\.)\s?| to | through `;
const REMARK = String.raw`\([^()]{0,200}\)`;
const GAP = String.raw`(?:[\s,&+/*\x60]|and\b|${REMARK}){1,8}`;
/** As in "T004, T006-T009 and T012". */
const T_LIST = `T-?${NUMBER}(?:(?:${RANGE})(?:T-?)?${NUMBER}|${GAP}T-?${NUMBER})*`;
/** As in "Tasks 1 (the model) and 2". */
const TASK_LIST = `Tasks?[ -]#?${NUMBER}(?:(?:${RANGE}|${GAP})(?:Task[ -]#?|T)?${NUMBER})*`;
export const ID_LIST = String.raw`\b(?:${T_LIST}|${TASK_LIST})`;
const LISTED_ID = new RegExp(`${REMARK}|(?<range>${RANGE})?(?<id>(?:Tasks?[ -]#?|T-?)?${NUMBER})`, "gi");

export interface Label {
  id?: string;
  /** The text after the id. */
  rest: string;
}

export function labelOf(text: string, { isHeading = false } = {}): Label {
  const match = LEADING_ID.exec(text) ?? SHORT_ID.exec(text) ?? (isHeading ? HEADING_ID.exec(text) : null);
  if (!match) return { rest: text };
  const { id, open = "", close } = match.groups ?? {};
  const rest = text.slice(match[0].length);
  // In `**Task 3: Refunds**` the emphasis closes after the title.
  return { id, rest: open && !close ? rest.replace(open, "") : rest };
}

/** "T003", "Task 3" and "3" all name the same task. */
export const numberOf = (id: string): string => id.replace(/^\D*0*(?=\d)/, "").toLowerCase();

/**
 * Returns a function that turns a match of `ID_LIST` into ids of the plan. A range has all tasks between its
 * ends. An id that the plan lacks stays as it is written.
 */
export function idListReader(ids: readonly string[]): (list: string) => string[] {
  const positions = new Map(ids.map((id, index): [string, number] => [numberOf(id), index]).reverse());
  return (list) => {
    const runs: string[][] = [];
    let previous: number | undefined;
    for (const { groups: { id, range } = {} } of list.matchAll(LISTED_ID)) {
      if (!id) continue;
      const position = positions.get(numberOf(id));
      const isRange = range && previous !== undefined && previous < (position ?? 0);
      if (position === undefined) runs.push([id]);
      else runs.push(ids.slice(isRange ? (previous ?? 0) + 1 : position, position + 1));
      previous = position;
    }
    return runs.flat();
  };
}
