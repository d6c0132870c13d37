// Finds the playbook cards whose signals appear in a symptom, and ranks them.
import { isNovel, type PlaybookCard } from "../playbooks.ts";
import type { CardSignal, Symptom } from "./signals.ts";

export interface MatchedCard {
  card: PlaybookCard;
  signals: CardSignal[];
}

export function matchCards(cards: readonly PlaybookCard[], symptom: Symptom): MatchedCard[] {
  return cards
    .map((card) => ({ card, signals: symptom.signalsOf(card) }))
    .filter(({ signals }) => signals.length > 0);
}

const weightOf = (signals: readonly CardSignal[]): number =>
  signals.reduce((sum, { weight }) => sum + weight, 0);

/**
 * Sorts matched cards by the total weight of their family's signals, then by their own. Novel families come
 * last. No card is dropped.
 */
export function rankByFamily(matchedCards: readonly MatchedCard[]): MatchedCard[] {
  const families = new Map<string, Map<string, CardSignal>>();
  for (const { card, signals } of matchedCards) {
    // A signal that two cards of a family share counts once for that family.
    const known = families.get(card.family) ?? new Map<string, CardSignal>();
    for (const signal of signals) known.set(signal.what.toLowerCase(), signal);
    families.set(card.family, known);
  }
  const ranked = [...families]
    .map(([family, signals]) => ({ family, weight: isNovel(family) ? 0 : weightOf([...signals.values()]) }))
    .sort((first, second) => second.weight - first.weight);
  const ranks = new Map(ranked.map(({ family }, rank) => [family, rank]));
  const rankOf = ({ card }: MatchedCard): number => ranks.get(card.family) ?? 0;
  return matchedCards.toSorted(
    (first, second) => rankOf(first) - rankOf(second) || weightOf(second.signals) - weightOf(first.signals),
  );
}
