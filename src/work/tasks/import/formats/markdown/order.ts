// Finds where a Markdown plan says that one task waits for another. Each function returns lists of ids as
// they are written.
import { ID_LIST } from "./ids.ts";
import { type Line, proseOf } from "./lines.ts";

const DEPENDS = "depends? on|depends upon|dependent on|blocked by";
const WAITS = `${DEPENDS}|depends|dependency|dependencies|deps|prerequisites?|requires?|needs|after`;
const COMES_FIRST = "blocks?|before";
const THEN_IDS = String.raw`[\s:*\x60]{1,6}(?<list>${ID_LIST})`;
/** The start of a line, a sentence or a remark. Prose uses words such as "after" loosely everywhere else. */
const START = String.raw`(?:^|[([;·|]|\. )[^\w\n]{0,3}`;
/** In "T009 depends on T004" it is another task that waits, and in "no longer depends on T004" none does. */
const OWN_SUBJECT = String.raw`(?<!\b(?:not|longer|never|(?:T|Task )[\d.]{1,20}) )`;

/** A remark in a title that says nothing else, as Spec Kit's `(depends on T012, T013)`. */
const REMARK = new RegExp(String.raw` ?[([](?:${WAITS})${THEN_IDS}[)\]]`, "gi");
const WAITS_FOR = new RegExp(
  String.raw`(?:${OWN_SUBJECT}\b(?:${DEPENDS})|${START}(?:${WAITS}))${THEN_IDS}`,
  "gim",
);
const BLOCKS = new RegExp(`${START}blocks${THEN_IDS}`, "gim");
/** A label makes plain numbers ids, as in "**Depends on:** 1, 2". */
const BEFORE_NUMBERS = new RegExp(String.raw`^\W{0,3}(?:${DEPENDS})\**:[\s*]{1,3}(?=\d)`, "i");

const VERB = new RegExp(String.raw`\b(${COMES_FIRST}|${WAITS})\b`, "i");
const IS_FIRST = new RegExp(`^(${COMES_FIRST})$`, "i");
const ID_LISTS = new RegExp(ID_LIST, "gi");
const NEGATION = /\b(not|no|never|neither|without)\b|n't\b/i;

export const withoutOrderRemarks = (title: string): string => title.replace(REMARK, "");

/** What a task's own lines say: which tasks it waits for, and which wait for it. */
export function orderOfTask(lines: readonly string[]): { waitsFor: string[]; blocks: string[] } {
  // A list of ids may go on in the next line, but not past a blank one, which therefore becomes a full stop.
  const text = lines.map((line) => line.replace(BEFORE_NUMBERS, "$&Tasks ") || ".").join("\n");
  const listsAfter = (words: RegExp): string[] =>
    [...text.matchAll(words)].flatMap(({ groups }) => groups?.list ?? []);
  return { waitsFor: listsAfter(WAITS_FOR), blocks: listsAfter(BLOCKS) };
}

/** What a section about the order says, as in "T008 blocks T009" or "Tests (T004-T007) before T008". */
export function orderIn(lines: readonly Line[]): { first: string; later: string }[] {
  const clauses = proseOf(lines).flatMap((text) => text.split(/[;.] /));
  return clauses
    .filter((clause) => !NEGATION.test(clause))
    .flatMap((clause) => {
      // Splitting leaves each verb at an odd index, between the words on its two sides.
      const parts = clause.split(VERB);
      return parts.flatMap((verb, index) => {
        if (index % 2 === 0) return [];
        const left = parts[index - 1]?.match(ID_LISTS)?.at(-1);
        const right = parts[index + 1]?.match(ID_LISTS)?.[0];
        if (!left || !right) return [];
        return IS_FIRST.test(verb) ? { first: left, later: right } : { first: right, later: left };
      });
    });
}
