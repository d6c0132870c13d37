// Names a topic with words from its cards' titles.
import { countedTerms } from "../../../core/search/bm25.ts";
import { isStopWord, stemsOf } from "../../../core/search/stems.ts";
import { partsOf, piecesOf } from "../../../core/search/tokens.ts";
import { plainTitleOf, proseOf, type TopicCard } from "./statements.ts";

const WORD_SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });
/** A word is half of a phrase, as "pull" is of "pull request", if it is in that phrase this often. */
const PHRASE_SHARE_MIN = 0.6;

const termOf = (word: string): string => stemsOf(word)[0] ?? "";

/** The words of a title that could name a topic, as they are written there, by their terms. */
export function titleWordsOf(title: string): Map<string, string> {
  const words = [...piecesOf(title)].flatMap(({ text, isRun }) =>
    isRun ? wordsInRun(text) : withParts(text),
  );
  const usable = words.filter((word) => /\p{L}.|.\p{L}/u.test(word) && !isStopWord(word));
  return new Map(usable.map((word) => [termOf(word), word]));
}

/** `ProxyAgent` is also about "Proxy" and about "Agent". */
function withParts(word: string): string[] {
  const asWritten = (part: string): string => {
    const start = word.toLowerCase().indexOf(part);
    return word.slice(start, start + part.length);
  };
  return [word, ...partsOf(word).map(asWritten)];
}

/**
 * `Intl.Segmenter` does not know many Chinese technical terms and returns their characters one by one, so
 * neighbouring single characters are joined in pairs.
 */
function wordsInRun(run: string): string[] {
  const segments = [...WORD_SEGMENTER.segment(run)].map(({ segment }) => segment);
  const isLone = (segment = ""): boolean => /^\p{sc=Han}$/u.test(segment);
  return segments.map((segment, index) =>
    isLone(segment) && isLone(segments[index + 1]) ? segment + segments[index + 1] : segment,
  );
}

/** The subject as the titles most often write it, or the phrase in which the cards mostly use it. */
export function nameFor(subject: string, cards: readonly TopicCard[]): string {
  const titles = cards.map(plainTitleOf);
  const uses = cards.flatMap(proseOf).flatMap((sentence) => usesOf(subject, sentence));
  const counts = countedTerms(uses.flatMap((phrases) => phrases.map(keyOf)));
  const phrases = titles
    .flatMap((title) => usesOf(subject, title).flat())
    .filter((phrase) => (counts.get(keyOf(phrase)) ?? 0) >= Math.max(2, PHRASE_SHARE_MIN * uses.length));
  const names =
    phrases.length > 0 ? phrases : titles.flatMap((title) => titleWordsOf(title).get(subject) ?? []);
  return [...countedTerms(names)].sort((first, second) => second[1] - first[1])[0]?.[0] ?? subject;
}

const keyOf = (phrase: string): string => stemsOf(phrase).join(" ");

/** For each place where a text has the term, the phrases that it forms with the words before and after it. */
function usesOf(term: string, text: string): string[][] {
  const words = [...piecesOf(text)].map(({ text: word, isRun }) => (isRun || isStopWord(word) ? "" : word));
  return words.flatMap((word, index) => {
    if (termOf(word) !== term) return [];
    const [before, after] = [words[index - 1], words[index + 1]];
    return [[before && `${before} ${word}`, after && `${word} ${after}`].flatMap((phrase) => phrase || [])];
  });
}
