import { riskOf } from "../core/shell/risk.ts";
import type { FixView } from "../fixes/fix-view.ts";
import { trustScore } from "../fixes/trust.ts";

/**
 * The advice of a pitfall or a playbook in the shape of a fix, so that programs can read all matches alike.
 * It takes no votes.
 */
export type SolutionView = Pick<
  FixView,
  "id" | "version" | "text" | "origin" | "approved" | "trust" | "successes" | "failures" | "warnings"
>;

export function solutionView(id: string, text: string): SolutionView {
  const risk = riskOf(text);
  const warnings = risk ? [`This solution ${risk}.`] : [];
  return { id, version: 1, text, origin: "recorded", approved: false, ...trustScore(0, 0), warnings };
}
