// The current state of one investigation: its evidence, its verdict, the matching cards and the next check.
import type { Board } from "../../../../coord/board.ts";
import type { Task } from "../../../../coord/tasks/task.ts";
import { componentsIn } from "../graph.ts";
import { matchCards, rankByFamily } from "../matching/rank.ts";
import { Symptom } from "../matching/signals.ts";
import { fillPlaceholders } from "../placeholders.ts";
import { findById, type PlaybookCard, type Playbooks } from "../playbooks.ts";
import {
  type EvidenceRecord,
  evidenceId,
  evidenceOf,
  type Investigation,
  investigationOf,
  withoutRetracted,
} from "./evidence.ts";
import { type EvidenceVerdict, weighEvidence } from "./weigh.ts";

export interface InvestigationState extends Investigation, EvidenceVerdict {
  task: Task;
  playbooks: Playbooks;
  isReviewed: boolean;
  /** Every record, including retractions and what they retract. */
  allEvidence: EvidenceRecord[];
  /** The evidence that has not been retracted. */
  evidence: (EvidenceRecord & { id: string })[];
  /** The cards that match the investigation's title or symptom, the best first. */
  cards: PlaybookCard[];
}

export interface NextCheck {
  card: string;
  /** The probe's id. Null if the text comes from the card's `checks` or `disconfirmations`. */
  probe: string | null;
  check: string;
}

export function readInvestigationState(board: Board, task: Task, playbooks: Playbooks): InvestigationState {
  const [investigation, all] = [investigationOf(board, task), evidenceOf(board, task)];
  const evidence = withoutRetracted(all).map((one) => ({ ...one, id: evidenceId(one.number) }));
  const symptom = new Symptom(
    `${task.title}\n${investigation.symptom}`,
    investigation.fingerprint ?? undefined,
  );
  const cards = rankByFamily(matchCards(playbooks.cards, symptom)).map(({ card }) => card);
  return { ...investigation, ...weighEvidence(evidence), task, playbooks, allEvidence: all, evidence, cards };
}

export function familyOf({ conclusion, evidence }: InvestigationState): string | null {
  return evidence.findLast(({ card }) => card === conclusion?.card)?.family ?? null;
}

export function componentsOf(
  { playbooks, task, symptom, scope }: InvestigationState,
  cards: readonly PlaybookCard[],
): string[] {
  const named = componentsIn(playbooks.components, [task.title, symptom, ...Object.values(scope)].join("\n"));
  return [...new Set([...cards.flatMap(({ components }) => components), ...named.map(({ id }) => id)])];
}

/**
 * Suggests what to check next: a probe that nobody has run, or else a check of the leading card. If that card
 * is already the verdict, what would prove it wrong comes first.
 */
export function nextCheck({
  playbooks,
  hypotheses,
  cards,
  evidence,
  scope,
  conclusion,
}: InvestigationState): NextCheck | null {
  const weightOf = (id: string): number => hypotheses.find(({ card }) => card === id)?.weight ?? 0;
  const open = [...hypotheses.flatMap(({ card }) => findById(playbooks.cards, card) ?? []), ...cards].filter(
    ({ id }) => weightOf(id) >= 0,
  );
  const run = new Set(evidence.map(({ probe }) => probe));
  const [next] = [
    ...open.flatMap(({ id: card, probes }) =>
      probes
        .flatMap((id) => findById(playbooks.probes, id) ?? [])
        .filter(({ id }) => !run.has(id))
        .map(({ id: probe, check }) => ({ card, probe, check })),
    ),
    ...open.flatMap(({ id: card, checks, disconfirmations }) => {
      const doubts = disconfirmations.map((doubt) => `See whether: ${doubt}`);
      const texts = card === conclusion?.card ? [...doubts, ...checks] : [...checks, ...doubts];
      return texts.map((check) => ({ card, probe: null, check }));
    }),
  ];
  return next ? { ...next, check: fillPlaceholders(next.check, scope) } : null;
}
