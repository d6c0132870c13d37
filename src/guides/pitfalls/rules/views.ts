// The JSON form of a standing rule and of a proposed one. Hits are left out of their digests: one more is no
// reason to refuse a person's decision.
import { digestOf } from "../../../core/hash.ts";
import { oneLine } from "../../../core/text/text.ts";
import type { PitfallWithHits } from "../recurrence.ts";
import type { RuleStatus } from "./status.ts";

export function ruleView({ id, text, pitfall, obsolete }: RuleStatus) {
  return {
    id,
    text,
    /** The title of the rule's pitfall, if that is here. */
    title: pitfall?.title ?? null,
    hits: pitfall?.hitCount ?? null,
    obsolete: obsolete ?? null,
    digest: digestOf(text, obsolete),
  };
}

/** A pitfall as the source of a rule. `rule` is its line of prevention, unwrapped, and may be empty. */
export function proposalView(pitfall: PitfallWithHits, rules: readonly RuleStatus[]) {
  const { id, title, status, hitCount, sections, isRuleRejected = false } = pitfall;
  const [rule, { solution }] = [oneLine(sections.prevention), sections];
  const standing = rules.find((one) => one.id === id)?.text;
  const digest = digestOf(title, rule, solution, status, isRuleRejected, standing);
  return { id, title, rule, solution, hits: hitCount, digest };
}
