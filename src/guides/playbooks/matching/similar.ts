// The fallback search for when no card's signal matches. It ranks cards by their words, with BM25.

import { countedTerms, type Postings, rank } from "../../../core/search/bm25.ts";
import { findDespiteTypos } from "../../../core/search/misspelt-question.ts";
import { Question } from "../../../core/search/question.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import type { Typo } from "../../../core/search/typos.ts";
import { escapeRegExp } from "../../../core/text/text.ts";
import type { PlaybookCard, Playbooks } from "../playbooks.ts";

export interface SimilarCard {
  card: PlaybookCard;
  /** The fraction of the query's words that the card has. */
  coverage: number;
}

export async function similarCards(
  { synonyms, families }: Playbooks,
  cards: readonly PlaybookCard[],
  text: string,
  { limit, forgivesTypos }: { limit: number; forgivesTypos?: boolean },
): Promise<{ found: SimilarCard[]; typos: Typo[] }> {
  const plain = synonymReplacer(synonyms);
  const familyTitles = new Map(families.map(({ id, title = "" }) => [id, title]));
  // Codes are left out: Xid 79 and Xid 48 read alike, but are different problems.
  const texts = cards.map(({ title, family, alerts, phrases }) => {
    const stems = stemsOf(plain([title, familyTitles.get(family), ...alerts, ...phrases].join("\n")));
    return { length: stems.length, terms: countedTerms(stems) };
  });
  const postingsOf = (term: string): Postings => {
    const having = [...texts.entries()].filter(([, { terms }]) => terms.has(term));
    return {
      count: having.length,
      visit(each) {
        for (const [number, { terms, length }] of having) each(number, terms.get(term) ?? 0, length);
      },
    };
  };
  function find(words: string): SimilarCard[] {
    const question = new Question(plain(words));
    const collection = {
      numbers: texts.length,
      texts: texts.length,
      totalLength: texts.reduce((sum, { length }) => sum + length, 0),
      postings: new Map(question.terms.map((term) => [term, postingsOf(term)])),
    };
    return rank(question, collection, limit).flatMap(({ text: number, coverage }) => {
      const card = cards[number];
      return card ? { card, coverage } : [];
    });
  }
  if (!forgivesTypos) return { found: find(text), typos: [] };
  // A synonym is in no card's terms, since it has been replaced there, and yet it is a known word.
  const counts = countedTerms([
    ...texts.flatMap(({ terms }) => [...terms.keys()]),
    ...stemsOf(synonyms.flat().join(" ")),
  ]);
  return findDespiteTypos(text, {
    find,
    count: () => (stem) => counts.get(stem) ?? 0,
    coverageOf: (found) => Math.max(0, ...found.map(({ coverage }) => coverage)),
  });
}

/** Returns a function that replaces each synonym with the first word of its group. */
function synonymReplacer(groups: readonly (readonly string[])[]): (text: string) => string {
  const firsts = new Map(
    groups.flatMap((group) => group.map((word) => [word.toLowerCase(), group[0]] as const)),
  );
  if (firsts.size === 0) return (text) => text;
  const words = [...firsts.keys()].sort((first, second) => second.length - first.length).map(escapeRegExp);
  const pattern = new RegExp(`(?<![a-z\\d])(${words.join("|")})(?:e?s|e?d|ing)?(?![a-z\\d])`, "gi");
  return (text) =>
    text.replace(pattern, (whole, word: string) => ` ${firsts.get(word.toLowerCase()) ?? whole} `);
}
