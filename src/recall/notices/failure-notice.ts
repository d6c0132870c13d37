// The notices that an agent gets about a failure: when it hits one, and when a fix for it turns up later.
// Each takes three steps: choose what to show, record that it was shown, and put it into words.

import type { AgentContext } from "../../fixes/learning/worktree.ts";
import type { NoticeReader } from "./failure-facts.ts";
import {
  chooseNewFixes,
  chooseNotice,
  type FailureLookup,
  type NoticeChoice,
  presentFixes,
} from "./notice-choice.ts";
import { recordNewFixes, recordNotice } from "./notice-record.ts";
import { failureNoticeText, newFixNoticeText } from "./notice-wording.ts";

/**
 * The notice for a command that has just failed. Undefined if there is nothing that the agent has not seen.
 */
export function failureNotice(context: AgentContext, lookup: FailureLookup): string | undefined {
  const choice = chooseNotice(context, lookup);
  return choice && noticeText(context, lookup, recordNotice(context, lookup, choice));
}

/** The notice for an agent that has been shown nothing yet. It records nothing. */
export function firstFailureNotice(reader: NoticeReader, lookup: FailureLookup): string | undefined {
  const choice = chooseNotice(reader, lookup);
  return choice && noticeText(reader, lookup, choice);
}

function noticeText(
  reader: NoticeReader,
  { occurrence }: FailureLookup,
  { fixes, ...parts }: NoticeChoice,
): string | undefined {
  return failureNoticeText({
    ...parts,
    fingerprint: occurrence.failure.fingerprint,
    fixes: fixes.length > 0 ? presentFixes(reader, occurrence, fixes) : undefined,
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
