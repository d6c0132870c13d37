// The notices that an agent gets about a failure: when it hits one, and when a fix for it turns up later.
// Each takes three steps: choose what to show, record that it was shown, and put it into words.

import type { AgentContext } from "../../fixes/learning/worktree.ts";
import { chooseNewFixes, chooseNotice, type FailureLookup, presentFixes } from "./notice-choice.ts";
import { recordNewFixes, recordNotice } from "./notice-record.ts";
import { failureNoticeText, newFixNoticeText } from "./notice-wording.ts";

/**
 * The notice for a command that has just failed. Undefined if there is nothing that the agent has not seen.
 */
export function failureNotice(context: AgentContext, lookup: FailureLookup): string | undefined {
  const choice = chooseNotice(context, lookup);
  if (!choice) return undefined;
  const { fixes, ...unseen } = recordNotice(context, lookup, choice);
  return failureNoticeText({
    ...unseen,
    fingerprint: lookup.occurrence.failure.fingerprint,
    fixes: fixes.length > 0 ? presentFixes(context, lookup.occurrence, fixes) : undefined,
  });
}

/**
 * The notice of a fix that has appeared for a failure on which the agent is still working. The fix may have
 * come from any other agent, also on another machine.
 */
export function newFixNotice(context: AgentContext): string | undefined {
  for (const { occurrence, fixes } of chooseNewFixes(context)) {
    // This is recorded even if no fix fits, so that later hooks do not examine the same fixes again.
    recordNewFixes(context, occurrence, fixes);
    if (fixes.length > 0) return newFixNoticeText(presentFixes(context, occurrence, fixes));
  }
  return undefined;
}
