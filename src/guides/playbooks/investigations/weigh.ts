// What the evidence comes to. It is given nothing else: no card, and no past case, can move a verdict.
export interface Weighable {
  id: string;
  stance: string;
  card: string;
  kind: string;
  source: string;
  probe: string | null;
}

export interface Side {
  evidence: string[];
  /** Of source. One source under two names of a kind is still one. */
  kinds: number;
  hasProbe: boolean;
}

export interface Hypothesis {
  card: string;
  supporting: Side;
  refuting: Side;
  weight: number;
}

export interface Weighed {
  /** The weightiest first. */
  hypotheses: Hypothesis[];
  conclusion: (Hypothesis & { confidence: "high" | "medium" | "low" }) | undefined;
}

export const KINDS_MIN = 2;

export function weigh(evidence: readonly Weighable[]): Weighed {
  const hypotheses = [...new Set(evidence.map(({ card }) => card))]
    .map((card): Hypothesis => {
      const side = (stance: string): Side =>
        sideOf(evidence.filter((one) => one.card === card && one.stance === stance));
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

function sideOf(evidence: readonly Weighable[]): Side {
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

/** Ten lines of one log say no more than one. */
const weightOf = ({ kinds, hasProbe }: Side): number => kinds + Number(hasProbe);

function confidenceIn({ supporting: { kinds, hasProbe }, refuting }: Hypothesis, hasRival: boolean) {
  const merits = [kinds >= KINDS_MIN, hasProbe].filter(Boolean).length;
  if (refuting.evidence.length > 0 || merits === 0) return "low";
  return merits === 2 && !hasRival ? "high" : "medium";
}
