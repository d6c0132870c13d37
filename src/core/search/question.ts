// Splits a search question into index terms, and weighs each by how many words of the question it stands for.
import { isStopWord, partStemsOf, stemOf } from "./stems.ts";
import { pairsOf, piecesOf } from "./tokens.ts";

/** How many of the indexed texts have a term. */
export type Frequency = (term: string) => number;

/** A term, and how many words of the question it stands for. With 0 it only helps to rank. */
type Share = [term: string, share: number];

interface QuestionPart {
  terms: string[];
  shares(frequency: Frequency): Share[];
}

const PARTS_MAX = 32;
const RUN_CHARS_MAX = 40;
/** "How long" is answered by a figure, and not by the word "long", so these phrases are dropped. */
const ASKS_FOR_MEASURE = /\bhow (?:long|often|far|old|big|large|soon|fast|quickly)\b/gi;
/** Chinese question words and particles, at which a run of characters is split into phrases. */
const CHINESE_GLUE =
  /为什么|什么|怎么[样办]?|怎样|如何|哪[个些里儿]?|多[少久]|是否|可以|应该|需要|我们|[的了吗呢吧啊是在和与及或把被要]/;
/** Japanese puts its meaning into kanji and katakana, and its grammar into the hiragana between them. */
const JAPANESE_MEANING = /\p{sc=Han}+|[\p{sc=Katakana}ー]+/gu;
const KATAKANA = /^[\p{sc=Katakana}ー]+$/u;
const KATAKANA_PER_WORD = 5;

export class Question {
  readonly #parts: QuestionPart[];

  constructor(text: string) {
    this.#parts = [...piecesOf(text.replace(ASKS_FOR_MEASURE, " "))]
      .flatMap(({ text: word, isRun }) => (isRun ? phrasesIn(word).map(phrasePart) : wordParts(word)))
      .slice(0, PARTS_MAX);
  }

  get terms(): string[] {
    return [...new Set(this.#parts.flatMap(({ terms }) => terms))];
  }

  shares(frequency: Frequency): Map<string, number> {
    const shares = new Map<string, number>();
    for (const [term, share] of this.#parts.flatMap((part) => part.shares(frequency)))
      shares.set(term, Math.max(share, shares.get(term) ?? 0));
    return shares;
  }
}

function wordParts(word: string): QuestionPart[] {
  if (isStopWord(word)) return [];
  const [whole, parts] = [stemOf(word), partStemsOf(word)];
  function shares(frequency: Frequency): Share[] {
    // A compound is searched by its parts if no text has it whole, or if it has a hyphen: people write
    // "blue-green" and "blue green" alike, but never "Postgre SQL".
    const isByParts = parts.length > 1 && (frequency(whole) === 0 || word.includes("-"));
    return isByParts ? [[whole, 0], ...parts.map((part): Share => [part, 1 / parts.length])] : [[whole, 1]];
  }
  return [{ terms: [whole, ...parts], shares }];
}

function phrasesIn(run: string): string[] {
  const meaning = (run.match(JAPANESE_MEANING) ?? [run]).flatMap((phrase) => phrase.split(CHINESE_GLUE));
  const phrases = meaning.filter((phrase) => phrase && phrase !== "何");
  return phrases.length > 0 ? phrases : [run];
}

function phrasePart(phrase: string): QuestionPart {
  const characters = [...phrase].slice(0, RUN_CHARS_MAX);
  const terms = pairsOf(characters, "");
  function shares(frequency: Frequency): Share[] {
    if (characters.length === 1) return [[phrase, 0.5]];
    if (KATAKANA.test(phrase))
      return terms.map((term) => [term, Math.max(1, characters.length / KATAKANA_PER_WORD) / terms.length]);
    // Without spaces, some pairs of characters straddle two words. Such a pair is rarer than its neighbours,
    // and counts less.
    return terms.map((term, index) => {
      const commoner = [terms[index - 1], terms[index + 1]].filter(
        (next) => next && frequency(next) > frequency(term),
      );
      return [term, 1 - commoner.length / 2];
    });
  }
  return { terms, shares };
}
