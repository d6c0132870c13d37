// Whether a rule still earns its place.
import { awaitsUpgrade, isOpen } from "../pitfall.ts";
import type { Weighed } from "../recurrence.ts";
import type { CheckVersions } from "../versions/check.ts";
import type { Rule } from "./promoted.ts";

export interface Standing extends Rule {
  source: Weighed | undefined;
  /** Why it is no longer needed. */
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

/** Of one whose pitfall cannot be seen nothing is known, so it comes last. */
export function weakestOf(rules: readonly Standing[]): Standing | undefined {
  const strength = ({ obsolete, source }: Standing): number =>
    obsolete ? -1 : (source?.salience ?? Number.MAX_VALUE);
  return rules.toSorted((first, second) => strength(first) - strength(second))[0];
}
