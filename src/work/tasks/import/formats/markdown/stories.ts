// Reads what Spec Kit's section on the order says of each user story, as in "User Story 2 (P2): Can start
// after Foundational". Stories are phases, and without this each would wait for the one before it.
import type { Phase } from "../../plan.ts";
import { proseOf } from "./lines.ts";
import type { Section } from "./outline.ts";

const STORY = String.raw`\b(?:User Stor(?:y|ies) |Stor(?:y|ies) |US-?)`;
/** As in "User Story 1", "US1-US3" and "Stories 1 and 2". */
const STORIES = new RegExp(String.raw`${STORY}\d{1,2}(?:(?:[ ,/&+–-]|and|to){1,6}(?:US-?)?\d{1,2})*`, "gi");
const STORY_OR_RANGE = /(\d+)(?: ?(?:[–-]|to) ?(?:US-?)?(\d+))?/gi;
const OTHER_PHASE = /\b(?:Phase \d+|Foundation|Setup)/gi;
/** The line's subject is one story, perhaps with a remark or a title. */
const ABOUT_STORY = new RegExp(
  String.raw`^\W{0,3}(?<story>${STORY}\d+)(?: [(–—-][^:]{0,200})?\**:(?<says>.*)`,
  "i",
);
const CLAUSE_END = /[;.] | [–—-] |, (?=no )/;
/** As in "May integrate with US1" and "No dependency on US1". */
const NEEDS_NOTHING = /^\W*(?:may|no|independent(?:ly)?|blocks|(?:can )?(?:run|proceed)s? in parallel)\b/i;
/** As in "after the other stories", which names no phase that could be looked up. */
const NEEDS_OTHERS = /\bphases\b|\bstories\b(?! \d)/i;

/** The phases that a text names. "US2" and "User Story 2" become the same name. */
function namesIn(text: string): string[] {
  const stories = (text.match(STORIES) ?? []).flatMap((list) => [...list.matchAll(STORY_OR_RANGE)]);
  const numbers = stories.flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
  const others = (text.match(OTHER_PHASE) ?? []).map((name) => name.toLowerCase());
  return [...numbers.map((number) => `story ${number}`), ...others];
}

/** Sets `after` on each story whose prerequisites the plan names. */
export function orderStories(sections: readonly Section[]): void {
  const phases = new Map<string, Phase>();
  // If two titles have one name, as "Setup" may be in a story's, it means the earlier phase.
  for (const { phase } of sections.toReversed())
    if (phase) for (const name of namesIn(phase.title)) phases.set(name, phase);

  for (const line of proseOf(sections.flatMap((one) => (one.isAboutOrder ? one.lines : [])))) {
    const { story = "", says = "" } = ABOUT_STORY.exec(line)?.groups ?? {};
    const own = phases.get(namesIn(story)[0] ?? "");
    const clauses = says.split(CLAUSE_END).filter((clause) => !NEEDS_NOTHING.test(clause));
    if (!own || clauses.some((clause) => NEEDS_OTHERS.test(clause))) continue;
    const needs = clauses.flatMap(namesIn).flatMap((name) => phases.get(name) ?? []);
    for (const need of needs) if (need !== own) own.after = new Set(own.after).add(need);
  }
}
