// Says what `fix` and `feedback` have done, in the same words for the CLI, MCP and the page.
import { BOARD_ONLY } from "../fix-view.ts";
import type { FixResult, WriteResult } from "../operations/fix-and-feedback.ts";

export function describeSaved(result: FixResult): string {
  const { fix, outcome, board_only: isBoardOnly } = result;
  if (outcome === "rejected")
    return "A person has rejected this very text, so it is not offered. Use other words.";
  if (outcome === "earlier")
    return `Nothing was saved: this is an earlier text of fix ${fix.id}, which is now at version ${fix.version}${fix.rejected ? " and rejected" : ""}. To bring it back, revise that fix.`;
  const saved = fix.version > 1 ? `The fix is saved as version ${fix.version}.` : "The fix is saved.";
  const sentences = [
    outcome === "known" ? "This fix was already recorded." : saved,
    fix.current && `It waits for approval, and until then the fix stays at version ${fix.current.version}.`,
    ["failing", "flagged", "expired"].includes(fix.state) && `It is ${fix.state}, so it is not offered.`,
    isBoardOnly && BOARD_ONLY,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function describeVoted({ fix, changed, board_only: isBoardOnly }: WriteResult): string {
  const counted = changed
    ? `Your vote on version ${fix.version} is counted.`
    : "Your vote was already counted.";
  return isBoardOnly ? `${counted} ${BOARD_ONLY}` : counted;
}
