// What `run` writes for a CI system: a log that is safe, and a summary for GitHub Actions.

import { appendFileSync } from "node:fs";
import type { Env } from "../../../core/files/paths.ts";
import { fenced } from "../../../core/text/markdown.ts";
import { fixNotice } from "../../../recall/notices/fix-notice.ts";
import { pitfallNotice } from "../../../recall/notices/pitfall-notice.ts";
import { playbookNotice } from "../../../recall/notices/playbook-notice.ts";
import { type AnyMatch, isMatchWithFix, type MatchWithFix } from "../../../recall/packet/packet.ts";
import { NOTICE_CHARS_MAX } from "../../../work/mail/limits.ts";

/**
 * CI runners obey `##[name]`, `##vso[name]` and `##teamcity[name]` anywhere in a log, so a stored fix must
 * not print them.
 */
export const withoutLogCommands = (text: string): string => text.replace(/##(?=\w*\[)/g, "# #");

export function writeStepSummary(
  { GITHUB_STEP_SUMMARY: file }: Env,
  fingerprint: string,
  matches: readonly AnyMatch[],
): void {
  const match = matches.find(isMatchWithFix);
  if (!file || !match) return;
  const notice = noticeOf(match);
  try {
    appendFileSync(file, `\n### waysign: a known fix for failure ${fingerprint}\n\n${fenced(notice)}\n`);
  } catch {
    // The job's log has the same notice, so nothing is lost.
  }
}

function noticeOf(match: MatchWithFix): string {
  if (match.kind === "pitfall") return pitfallNotice(match, { charsMax: NOTICE_CHARS_MAX, namesOnly: false });
  if (match.kind === "playbook") return playbookNotice(match, [], NOTICE_CHARS_MAX);
  return fixNotice(match);
}
