// Turns an investigation's evidence into a verdict. The evidence is the only input, so that no playbook card
// or past case can sway the result.
export interface EvidenceToWeigh {
  id: string;
  stance: string;
  card: string;
  kind: string;
  source: string;
  probe: string | null;
}

/** A summary of the evidence for a card, or of the evidence against it. */
export interface EvidenceSummary {
  evidence: string[];
  /** The number of different kinds of source. One source that is given under two kinds counts once. */
  kinds: number;
  hasProbe: boolean;
}

export interface Hypothesis {
  card: string;
  supporting: EvidenceSummary;
  refuting: EvidenceSummary;
  weight: number;
}

export interface EvidenceVerdict {
  /** One for each card that has evidence, the highest weight first. */
  hypotheses: Hypothesis[];
  /** The leading hypothesis, if its weight is above zero and above that of every other. */
  conclusion: (Hypothesis & { confidence: "high" | "medium" | "low" }) | undefined;
}

/** Evidence is corroborated when it comes from at least this many kinds of source. */
export const KINDS_MIN = 2;

export function weighEvidence(evidence: readonly EvidenceToWeigh[]): EvidenceVerdict {
  const hypotheses = [...new Set(evidence.map(({ card }) => card))]
    .map((card): Hypothesis => {
      const side = (stance: string): EvidenceSummary =>
        summarise(evidence.filter((one) => one.card === card && one.stance === stance));
      const [supporting, refuting] = [side("supports"), side("refutes")];
      return { card, supporting, refuting, weight: weightOf(supporting) - weightOf(refuting) };
    })
    .sort((first, second) => second.weight - first.weight);
  const [first, second] = hypotheses;
  const rival = Math.max(0, second?.weight ?? 0);
  return {
    hypotheses,
    conclusion:
      first && first.weight > rival ? { ...first, confidence: confidenceIn(first, rival > 0) } : undefined,
  };
}

function summarise(evidence: readonly EvidenceToWeigh[]): EvidenceSummary {
  const count = (values: readonly string[]): number => new Set(values).size;
  return {
    evidence: evidence.map(({ id }) => id),
    kinds: Math.min(
      count(evidence.map(({ kind }) => kind)),
      count(evidence.map(({ source }) => source.toLowerCase())),
    ),
    hasProbe: evidence.some(({ probe }) => probe !== null),
  };
}

/** Counts kinds of source, not pieces of evidence: ten lines from one log prove no more than one line. */
const weightOf = ({ kinds, hasProbe }: EvidenceSummary): number => kinds + Number(hasProbe);

function confidenceIn({ supporting: { kinds, hasProbe }, refuting }: Hypothesis, hasRival: boolean) {
  const criteriaMet = [kinds >= KINDS_MIN, hasProbe].filter(Boolean).length;
  if (refuting.evidence.length > 0 || criteriaMet === 0) return "low";
  return criteriaMet === 2 && !hasRival ? "high" : "medium";
}
