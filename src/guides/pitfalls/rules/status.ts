// Decides whether a promoted rule is still needed, from its pitfall's status and the project's versions.
import { awaitsUpgrade, isOpen } from "../pitfall.ts";
import type { PitfallWithHits } from "../recurrence.ts";
import type { CheckVersions } from "../versions/check.ts";
import type { PromotedRule } from "./promoted.ts";

export interface RuleStatus extends PromotedRule {
  pitfall: PitfallWithHits | undefined;
  /** A sentence on why the rule is no longer needed, or undefined if it still is. */
  obsolete: string | undefined;
}

export function ruleStatusOf(
  rule: PromotedRule,
  pitfalls: readonly PitfallWithHits[],
  checkVersions: CheckVersions,
): RuleStatus {
  const source = pitfalls.find(({ id }) => id === rule.id);
  if (source) return { ...rule, pitfall: source, obsolete: whyObsolete(source, checkVersions) };
  // A rule from somebody's personal pitfall is not obsolete just because this machine lacks that pitfall.
  return {
    ...rule,
    pitfall: source,
    obsolete: rule.id && !rule.isPersonal ? "Its pitfall is gone." : undefined,
  };
}

export function whyObsolete(pitfall: PitfallWithHits, checkVersions: CheckVersions): string | undefined {
  const { isAffected, remarks } = checkVersions(pitfall);
  if (isAffected === false) return remarks.join(" ");
  // A pitfall that is fixed in a later version still needs its rule until the project has upgraded.
  return isOpen(pitfall) || awaitsUpgrade(pitfall, isAffected)
    ? undefined
    : `Its pitfall is ${pitfall.status}.`;
}

/**
 * The rule to demote first: an obsolete one, or else the one whose pitfall has had the fewest recent hits
 * (its `salience`). A rule whose pitfall is not visible here comes last, because nothing is known about its
 * hits.
 */
export function weakestOf(rules: readonly RuleStatus[]): RuleStatus | undefined {
  const strength = ({ obsolete, pitfall: source }: RuleStatus): number =>
    obsolete ? -1 : (source?.salience ?? Number.MAX_VALUE);
  return rules.toSorted((first, second) => strength(first) - strength(second))[0];
}
