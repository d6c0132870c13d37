// What a CI system reads of a job.
import { appendFileSync } from "node:fs";
import { fenced } from "../../base/markdown.ts";
import type { Env } from "../../base/paths.ts";
import type { Match } from "../../recall/match.ts";
import { approximateNotice, fixNotice } from "../../recall/notice.ts";

export const isCi = ({ CI = "" }: Env): boolean => /^(true|1)$/i.test(CI);

/** Runners obey `##[name]`, `##vso[name]` and `##teamcity[name]` anywhere in a line of the log. */
export const withoutLogCommands = (text: string): string => text.replace(/##(?=\w*\[)/g, "# #");

export function writeStepSummary(
  { GITHUB_STEP_SUMMARY: file }: Env,
  fingerprint: string,
  matches: readonly Match[],
): void {
  const match = matches.find(({ confidence, fixes }) => confidence !== "tentative" && fixes.length > 0);
  if (!file || !match) return;
  const notice = match.match === "exact" ? fixNotice(match) : approximateNotice(fingerprint, match);
  try {
    appendFileSync(file, `\n### waysign: a known fix for failure ${fingerprint}\n\n${fenced(notice)}\n`);
  } catch {
    // The job's log has the same notice.
  }
}
