// Claims of different cards that may not both hold. Without a model this goes by form alone, and never
// says which is right.

import { stemsOf } from "../../../core/search/stems.ts";
import { TOPIC } from "../limits.ts";
import type { Member, Statement } from "./statements.ts";

const NEGATION = /\b(?:not|no|never|cannot|without)\b|n['’]t\b|不|没|禁止|ない|ません/i;
const QUANTITY =
  /\d+(?:[.,]\d+)*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|fifty|sixty|ninety|hundred|thousand)\b|[一二两三四五六七八九十百千万]+/gi;
const CONTRADICTS = /contradict|conflict|disagree|supersede|矛盾|冲突/i;

/** Of the shorter one's words. Two claims that differ only in a number or a "not" need this many in common. */
const OVERLAP = { share: 0.6, words: 3 };
/** A word that more statements have says nothing about which belong together. */
const STATEMENTS_PER_WORD_MAX = 50;

interface Claim extends Statement {
  words: string[];
  isNegated: boolean;
  quantities: string;
}

/** `statements` has each member's, the weightiest first. Each conflict has one side per card. */
export function conflictsAmong(
  members: readonly Member[],
  statements: readonly Statement[][],
  topic: string,
): Statement[][] {
  const claims = statements.flatMap((own) => own.slice(0, TOPIC.statementsCompared)).map(claimOf);
  const subject = new Set(stemsOf(topic));
  const byWord = new Map<string, Claim[]>();
  for (const claim of claims) {
    for (const word of new Set(claim.words))
      byWord.set(
        word,
        byWord
          .get(word)
          ?.concat(claim)
          .slice(0, STATEMENTS_PER_WORD_MAX + 1) ?? [claim],
      );
  }

  const placed = new Set<Claim>();
  const found = claims.flatMap((claim) => {
    if (placed.has(claim)) return [];
    const near = claim.words
      .map((word) => byWord.get(word) ?? [])
      .filter(({ length }) => length <= STATEMENTS_PER_WORD_MAX);
    const sides = new Map([[claim.entry.id, claim]]);
    for (const other of new Set(near.flat())) {
      const isOpen = sides.size < TOPIC.conflictSides && !sides.has(other.entry.id) && !placed.has(other);
      if (isOpen && mayConflict(claim, other, subject)) sides.set(other.entry.id, other);
    }
    if (sides.size === 1) return [];
    for (const side of sides.values()) placed.add(side);
    return [[...sides.values()]];
  });
  return [...declared(members, statements), ...found];
}

function claimOf(statement: Statement): Claim {
  const { text } = statement;
  const rest = text.replace(QUANTITY, " ").replace(new RegExp(NEGATION, "gi"), " ");
  const quantities = (text.toLowerCase().match(QUANTITY) ?? []).sort().join();
  // Single characters of Chinese are shared by chance.
  const words = stemsOf(rest).filter((word) => word.length > 1);
  return { ...statement, words, isNegated: NEGATION.test(text), quantities };
}

function mayConflict(first: Claim, second: Claim, subject: ReadonlySet<string>): boolean {
  const [ours, theirs] = [new Set(first.words), new Set(second.words)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  const share = shared / Math.min(ours.size, theirs.size);
  if (share >= OVERLAP.share && shared >= OVERLAP.words) {
    const differInNumber =
      first.quantities !== second.quantities && first.quantities !== "" && second.quantities !== "";
    return differInNumber || first.isNegated !== second.isNegated;
  }
  // The same subject and verb, and then something else: "Borealis ships …" and "Borealis should ship …".
  const [noun = "", verb] = first.words;
  return (
    subject.has(noun) &&
    verb !== undefined &&
    !subject.has(verb) &&
    second.words[0] === noun &&
    second.words[1] === verb
  );
}

/** A card may say so itself, under Related cards: "Contradicts card-…". */
function declared(members: readonly Member[], statements: readonly Statement[][]): Statement[][] {
  const leading = new Map(statements.flatMap(([first]) => (first ? [[first.entry.id, first] as const] : [])));
  const pairs = members.flatMap(({ entry, card }) =>
    card.words.related
      .split("\n")
      .filter((line) => CONTRADICTS.test(line))
      .flatMap((line) => line.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}_-]*/gu) ?? [])
      .filter((id) => id !== entry.id && leading.has(id))
      .map((id) => [entry.id, id].sort().join(" ")),
  );
  return [...new Set(pairs)].map((pair) => pair.split(" ").flatMap((id) => leading.get(id) ?? []));
}
