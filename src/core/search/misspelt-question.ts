// Forgives typos in a search that goes by stems, as those of the library and the playbooks do.
import type { Frequency } from "./question.ts";
import { stemOf, stemsOf } from "./stems.ts";
import { termsOf } from "./tokens.ts";
import {
  CORRECTED,
  correctedQueries,
  correctionsAmong,
  guessesFor,
  type Typo,
  type WordFrequency,
} from "./typos.ts";

export interface StemIndex<Found> {
  count(stems: string[]): Promise<Frequency> | Frequency;
  find(question: string): Promise<Found> | Found;
  /** The largest share of the question that one of the texts found holds. */
  coverageOf(found: Found): number;
}

/**
 * Asks the question as it was typed. If no text holds all of it, its corrections are tried, and the first that
 * fits a text well is taken instead.
 */
export async function findDespiteTypos<Found>(
  question: string,
  index: StemIndex<Found>,
): Promise<{ found: Found; typos: Typo[] }> {
  const asTyped = { found: await index.find(question), typos: [] };
  const covered = index.coverageOf(asTyped.found);
  if (covered > 0.99) return asTyped;

  const guesses = guessesFor(question, await frequencyOf([...termsOf(question)], index));
  const corrections = correctionsAmong(guesses, await frequencyOf([...guesses.values()].flat(), index));
  const asked = new Set<string>();
  for (const { text, typos } of correctedQueries(question, corrections)) {
    // Several spellings can have one stem, and would find the same.
    const stems = stemsOf(text).join();
    if (asked.has(stems)) continue;
    asked.add(stems);
    const found = await index.find(text);
    if (index.coverageOf(found) > Math.max(covered, CORRECTED.coverageMin)) return { found, typos };
  }
  return asTyped;
}

async function frequencyOf<Found>(words: string[], index: StemIndex<Found>): Promise<WordFrequency> {
  if (words.length === 0) return () => 0;
  const stemsIn = (word: string): string[] => word.split(" ").map(stemOf);
  const frequency = await index.count([...new Set(words.flatMap(stemsIn))]);
  return (word) => Math.min(...stemsIn(word).map(frequency));
}
