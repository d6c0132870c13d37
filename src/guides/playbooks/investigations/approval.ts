// Decides whether a finished investigation has enough evidence to be approved as a case.
import { listed } from "../../../core/text/text.ts";
import type { CaseDecision, CaseSnapshot } from "../../../knowledge/model/cases.ts";
import { KINDS_MIN, weighEvidence } from "./weigh.ts";

/**
 * A verdict that nothing contradicts is approved if it has two kinds of source and a probe. With
 * `allowsSingleClaim`, it is enough that no other card is supported. Otherwise the status is `short`.
 */
export function decideCase(
  { evidence }: CaseSnapshot,
  { allowsSingleClaim }: { allowsSingleClaim: boolean },
): CaseDecision {
  const { conclusion, hypotheses } = weighEvidence(evidence);
  const short = (...reasons: string[]): CaseDecision => ({ status: "short", path: null, reasons });
  if (!conclusion) return short("The evidence is insufficient for a verdict.");

  const { supporting, refuting } = conclusion;
  const contradictions =
    refuting.evidence.length > 0 ? [`It is contradicted by ${listed(refuting.evidence)}.`] : [];
  const shortfalls = [
    ...(supporting.kinds < KINDS_MIN ? ["Its evidence comes from one kind of source."] : []),
    ...(supporting.hasProbe ? [] : ["No probe was run for it."]),
  ];
  if (contradictions.length + shortfalls.length === 0)
    return { status: "approved", path: "corroborated", reasons: [] };
  if (contradictions.length > 0 || !allowsSingleClaim) return short(...contradictions, ...shortfalls);

  const rivals = hypotheses
    .filter(({ card, weight }) => card !== conclusion.card && weight > 0)
    .map(({ card }) => card);
  if (rivals.length > 0)
    return short(...shortfalls, `It is no single claim: the evidence also supports ${listed(rivals)}.`);
  return { status: "approved", path: "single_claim", reasons: shortfalls };
}
