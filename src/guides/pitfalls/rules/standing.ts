// Decides whether a promoted rule is still needed, from its pitfall's status and the project's versions.
import { awaitsUpgrade, isOpen } from "../pitfall.ts";
import type { Weighed } from "../recurrence.ts";
import type { CheckVersions } from "../versions/check.ts";
import type { Rule } from "./promoted.ts";

export interface Standing extends Rule {
  source: Weighed | undefined;
  /** A sentence on why the rule is no longer needed, or undefined if it still is. */
  obsolete: string | undefined;
}

export function standingOf(rule: Rule, pitfalls: readonly Weighed[], checkVersions: CheckVersions): Standing {
  const source = pitfalls.find(({ id }) => id === rule.id);
  if (source) return { ...rule, source, obsolete: whyObsolete(source, checkVersions) };
  return { ...rule, source, obsolete: rule.id && !rule.isPersonal ? "Its pitfall is gone." : undefined };
}

export function whyObsolete(pitfall: Weighed, checkVersions: CheckVersions): string | undefined {
  const { isAffected, remarks } = checkVersions(pitfall);
  if (isAffected === false) return remarks.join(" ");
  return isOpen(pitfall) || awaitsUpgrade(pitfall, isAffected)
    ? undefined
    : `Its pitfall is ${pitfall.status}.`;
}

/**
 * The rule to demote first: an obsolete one, or else the one whose pitfall has the lowest salience. A rule
 * whose pitfall is not visible here comes last, because nothing is known about its hits.
 */
export function weakestOf(rules: readonly Standing[]): Standing | undefined {
  const strength = ({ obsolete, source }: Standing): number =>
    obsolete ? -1 : (source?.salience ?? Number.MAX_VALUE);
  return rules.toSorted((first, second) => strength(first) - strength(second))[0];
}
