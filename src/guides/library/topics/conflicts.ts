// Finds statements of different cards that may contradict each other, so that a topic can show them side by
// side. It uses no model: it compares only wording, and never decides which statement is right.

import { isStopWord, stemsOf } from "../../../core/search/stems.ts";
import { TOPIC } from "../limits.ts";
import type { TopicCard, TopicStatement } from "./statements.ts";

const NEGATION = /\b(?:not|no|never|cannot|without)\b|n['’]t\b|不|没|禁止|ない|ません/i;
const QUANTITY =
  /\d+(?:[.,]\d+)*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|fifty|sixty|ninety|hundred|thousand)\b|[一二两三四五六七八九十百千万]+/gi;
const CONTRADICTS = /contradict|conflict|disagree|supersede|矛盾|冲突/i;

/**
 * Two claims are about the same thing if they have at least `words` words in common, and those make up these
 * shares of the shorter and of the longer claim. Numbers and negations do not count as words. A "not" may
 * belong to any clause of a long sentence, so it needs more in common than a number does.
 */
const OVERLAP = { words: 3, ofShorter: 0.75, ofLonger: { number: 0.4, negation: 0.6 } };
/** A word that occurs in more statements than this is too common to be used for finding similar ones. */
const STATEMENTS_PER_WORD_MAX = 50;

interface ComparedStatement extends TopicStatement {
  words: string[];
  /** The topic quotes it anyway. */
  isMain: boolean;
  isNegated: boolean;
  quantities: string;
}

/**
 * `statements` holds a list per card, most important first. Each conflict that is returned is a list of
 * statements, each from a different card.
 */
export function conflictsAmong(
  cards: readonly TopicCard[],
  statements: readonly TopicStatement[][],
  topic: string,
): TopicStatement[][] {
  const claims = statements.flatMap((own) => own.slice(0, TOPIC.statementsCompared).map(toCompared));
  const subject = new Set(stemsOf(topic));
  const byWord = new Map<string, ComparedStatement[]>();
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

  const placed = new Set<ComparedStatement>();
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
  return [...declaredConflicts(cards, statements), ...found];
}

function toCompared(statement: TopicStatement, place: number): ComparedStatement {
  const { text } = statement;
  const rest = text.replace(QUANTITY, " ").replace(new RegExp(NEGATION, "gi"), " ");
  const quantities = (withoutPronounOne(text.toLowerCase()).match(QUANTITY) ?? []).sort().join();
  // Stems of one character are dropped, because unrelated Chinese sentences share single characters by
  // chance.
  const words = stemsOf(rest).filter((word) => word.length > 1);
  return {
    ...statement,
    words,
    isMain: place < TOPIC.statementsPerCard,
    isNegated: NEGATION.test(text),
    quantities,
  };
}

/** "One" is a number in "one hour", but not in "the one that" or "the old one". */
function withoutPronounOne(text: string): string {
  return text.replace(/\bone\b(?=(?: (\w+))?)/g, (one, next?: string) =>
    next && !isStopWord(next) ? one : "",
  );
}

function mayConflict(
  first: ComparedStatement,
  second: ComparedStatement,
  subject: ReadonlySet<string>,
): boolean {
  const [ours, theirs] = [new Set(first.words), new Set(second.words)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  if (shared >= OVERLAP.words && shared >= OVERLAP.ofShorter * Math.min(ours.size, theirs.size)) {
    const ofLonger = shared / Math.max(ours.size, theirs.size);
    const differInNumber =
      first.quantities !== second.quantities && first.quantities !== "" && second.quantities !== "";
    return (
      (differInNumber && ofLonger >= OVERLAP.ofLonger.number) ||
      (first.isNegated !== second.isNegated && ofLonger >= OVERLAP.ofLonger.negation)
    );
  }
  // Claims with little in common may still conflict if both begin with the topic's name and the same verb, as
  // in "Borealis ships …" and "Borealis should ship …". Long cards have many such pairs by chance, so only
  // their main statements count.
  if (!first.isMain || !second.isMain) return false;
  const [noun = "", verb] = first.words;
  return (
    subject.has(noun) &&
    verb !== undefined &&
    !subject.has(verb) &&
    second.words[0] === noun &&
    second.words[1] === verb
  );
}

/**
 * The conflicts that cards declare under Related cards, as in "Contradicts card-…". Each card is represented
 * by its first statement.
 */
function declaredConflicts(
  cards: readonly TopicCard[],
  statements: readonly TopicStatement[][],
): TopicStatement[][] {
  const leading = new Map(statements.flatMap(([first]) => (first ? [[first.entry.id, first] as const] : [])));
  const pairs = cards.flatMap(({ entry, card }) =>
    card.texts.related
      .split("\n")
      .filter((line) => CONTRADICTS.test(line))
      .flatMap((line) => line.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}_-]*/gu) ?? [])
      .filter((id) => id !== entry.id && leading.has(id))
      .map((id) => [entry.id, id].sort().join(" ")),
  );
  return [...new Set(pairs)].map((pair) => pair.split(" ").flatMap((id) => leading.get(id) ?? []));
}
