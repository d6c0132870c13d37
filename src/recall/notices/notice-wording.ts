// The last step of a notice: putting the chosen parts into one text of at most `NOTICE_CHARS_MAX` characters.
// These functions are pure. They read neither the board, nor the worktree, nor the clock.

import type { Match } from "../../fixes/matching/match.ts";
import type { PitfallMatch } from "../../guides/pitfalls/matching/match.ts";
import type { PlaybookMatch } from "../../guides/playbooks/matching/match.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { NOTICE_CHARS_MAX } from "../../work/mail/limits.ts";
import type { FailureFact } from "./failure-facts.ts";
import { captureNotice, fixNotice } from "./fix-notice.ts";
import { NOTICE_FIXES_MAX, PITFALL_NOTICE_CHARS_MAX } from "./limits.ts";
import { pitfallNotice } from "./pitfall-notice.ts";
import { playbookNotice, playbookPointer } from "./playbook-notice.ts";

/** The fixes of a notice, with all that is needed to describe them. */
export interface PresentedFixes {
  /** Its fixes are in the order in which they are shown. */
  match: Pick<Match, "id" | "fixes" | "warnings">;
  /** The commit that holds each fix, by the fix's id. */
  commits: ReadonlyMap<string, string | undefined>;
  /** The time from which the fixes' ages are counted. */
  nowMs: number;
}

/** What a notice about a failure is to say. */
export interface NoticeContent {
  fingerprint: string;
  fixes?: PresentedFixes;
  pitfall?: PitfallMatch;
  /** With `isPointer`, the notice gives only the command that shows the card, and not the card's text. */
  playbook?: { card: PlaybookMatch; others: readonly PlaybookMatch[]; isPointer: boolean };
  facts: readonly FailureFact[];
  /** Set if the agent is asked to record a fix, since none is known. */
  fixRequest?: { isCopyStale: boolean };
  /** The setting `learning.approved_only`: a pitfall is named, but its text is not quoted. */
  namesOnly: boolean;
}

/** Undefined if the content is empty. */
export function failureNoticeText(content: NoticeContent): string | undefined {
  const { fingerprint, fixes, pitfall, playbook, fixRequest, namesOnly } = content;
  const facts = content.facts.map(({ text }) => text);
  if (playbook?.isPointer) facts.unshift(playbookPointer(playbook.card));

  if (fixes) {
    const { match, commits, nowMs } = fixes;
    const fixTexts = match.fixes.slice(0, NOTICE_FIXES_MAX).map(({ text }) => text);
    const pitfallText =
      pitfall && pitfallNotice(pitfall, { charsMax: PITFALL_NOTICE_CHARS_MAX, fixTexts, namesOnly });
    const charsTaken = pitfallText ? pitfallText.length + 1 : 0;
    return joined(fixNotice(match, { commits, nowMs, more: facts, charsTaken }), pitfallText);
  }
  if (fixRequest) return indentedBelow(captureNotice(fingerprint, fixRequest.isCopyStale), facts);

  const factsText = facts.length > 0 ? indentedBelow(`waysign: failure ${fingerprint}.`, facts) : undefined;
  const charsMax = NOTICE_CHARS_MAX - (factsText?.length ?? 0) - 1;
  if (pitfall) return joined(pitfallNotice(pitfall, { charsMax, namesOnly }), factsText);
  if (playbook && !playbook.isPointer)
    return joined(playbookNotice(playbook.card, playbook.others, charsMax), factsText);
  return factsText;
}

export function newFixNoticeText({ match, commits, nowMs }: PresentedFixes): string {
  return fixNotice(match, { commits, nowMs, opening: "there is a fix now for your failure" });
}

/** Asks an agent whose fix took several tries to add why the command had failed. */
export function reasonRequest({ id, sighting: occurrence }: Fix): string {
  const { fingerprint } = occurrence.failure;
  return `waysign: that was hard won, and the change is kept for other agents. Add the reason, in one line:
  waysign fix ${fingerprint} "why it failed" --revise ${id}`;
}

function indentedBelow(heading: string, lines: readonly string[]): string {
  return [heading, ...lines].join("\n  ");
}

function joined(first: string, second: string | undefined): string {
  return second ? `${first}\n${second}` : first;
}
