// Finds the playbook cards whose signals appear in a symptom, and ranks them.
import type { Card } from "./playbooks.ts";
import { isNovel } from "./playbooks.ts";
import type { Signal, Symptom } from "./signals.ts";

export interface Hit {
  card: Card;
  signals: Signal[];
}

export function hitsAmong(cards: readonly Card[], symptom: Symptom): Hit[] {
  return cards
    .map((card) => ({ card, signals: symptom.signalsOf(card) }))
    .filter(({ signals }) => signals.length > 0);
}

const weightOf = (signals: readonly Signal[]): number => signals.reduce((sum, { weight }) => sum + weight, 0);

/**
 * Sorts matched cards by the total weight of their family's signals, then by their own. Novel families come
 * last. No card is dropped.
 */
export function byFamily(hits: readonly Hit[]): Hit[] {
  const families = new Map<string, Map<string, Signal>>();
  for (const { card, signals } of hits) {
    // A signal that two cards of a family share counts once for that family.
    const known = families.get(card.family) ?? new Map<string, Signal>();
    for (const signal of signals) known.set(signal.what.toLowerCase(), signal);
    families.set(card.family, known);
  }
  const ranked = [...families]
    .map(([family, signals]) => ({ family, weight: isNovel(family) ? 0 : weightOf([...signals.values()]) }))
    .sort((first, second) => second.weight - first.weight);
  const places = new Map(ranked.map(({ family }, place) => [family, place]));
  const placeOf = ({ card }: Hit): number => places.get(card.family) ?? 0;
  return hits.toSorted(
    (first, second) => placeOf(first) - placeOf(second) || weightOf(second.signals) - weightOf(first.signals),
  );
}
