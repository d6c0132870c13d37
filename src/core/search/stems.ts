// Turns prose into the terms by which the library indexes it: words are stemmed, and stop words are dropped.
import { stem } from "porter2";
import { pairsOf, partsOf, piecesOf } from "./tokens.ts";

/** Raise this with any change that gives a text other terms. Indexes are then built again. */
export const STEMS_VERSION = 1;

const STOP_WORDS = new Set(
  `a about after again all also am an and any are aren as at be because been before being between both but by can
  cannot could couldn d did didn do does doesn doing don during each few for from get gets got had has hasn have haven
  having he her here him his how i if in into is isn it its just ll m many may me might more most much must my no nor
  not of on once only or other our own re s same shall she should shouldn so some such t than that the their them then
  there these they this those through to too until us ve very was wasn we were weren what when where whether which while
  who whom whose why will with won would wouldn you your`.split(/\s+/),
);

/**
 * Irregular forms, which the stemmer cannot handle. Those that are also words of their own, such as "left"
 * and "found", are not listed.
 */
const IRREGULAR = new Map(
  `begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
  come came, deal dealt, draw drew drawn, drive drove driven, fall fell fallen, forget forgot forgotten,
  freeze froze frozen, give gave given, go went gone goes, grow grew grown, hang hung, hide hid hidden, hold held,
  keep kept, know knew known, lose lost, make made, mean meant, pay paid, rebuild rebuilt, rewrite rewrote rewritten,
  run ran, say said, sell sold, send sent, show shown, sleep slept, spend spent, steal stole stolen, take took taken,
  tell told, think thought, throw threw thrown, write wrote written, child children, index indices, person people`
    .split(",")
    .flatMap((forms) => {
      const [base = "", ...others] = forms.trim().split(" ");
      return others.map((form) => [form, base] as const);
    }),
);

const ACCENTED = /[\u00c0-\u024f\u1e00-\u1eff]/;
const ACCENTS = /[\u0300-\u036f]/g;

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word.toLowerCase());

/** Only English is stemmed. Other words lose their case, and Latin ones their accents. */
export function stemOf(word: string): string {
  const lower = word.toLowerCase();
  const plain = ACCENTED.test(lower) ? lower.normalize("NFD").replace(ACCENTS, "") : lower;
  return /^[a-z]+$/.test(plain) ? stem(IRREGULAR.get(plain) ?? plain) : plain;
}

/** The stems of the parts of a compound, such as `blue-green` or `maxRetries`. A plain word has none. */
export function partStemsOf(word: string): string[] {
  if (/^[A-Z]?[a-z]+$/.test(word)) return [];
  const parts = new Set(partsOf(word).filter((part) => part !== word.toLowerCase() && !isStopWord(part)));
  return [...parts].map(stemOf);
}

/** The terms by which a text is indexed, each as often as it occurs. */
export function stemsOf(text: string): string[] {
  return [...piecesOf(text)].flatMap(({ text: word, isRun }) => {
    if (!isRun) return isStopWord(word) ? [] : [stemOf(word), ...partStemsOf(word)];
    const characters = [...word];
    return characters.length === 1 ? characters : [...pairsOf(characters, ""), ...characters];
  });
}
