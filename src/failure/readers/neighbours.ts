import { type Finding, wordsOf } from "../extraction/finding.ts";
import { type Page, range } from "../extraction/page.ts";
import { WRAPPER } from "../extraction/shapes.ts";
import { isVague, lacksReason, saysNothing, shareTopic } from "../extraction/vocabulary.ts";
import { LAST_WORDS_LINES } from "../limits.ts";
import { isEcho, type Tone } from "./tone.ts";

const GIVES_REASON = /^\W*(?:reason|cause|caused by|because|details?|due to|response|stderr|message)\b/i;
const HINT = /^\W*(?:hint|note): /i;

/**
 * The plain lines around a declared error may hold its cause, or may be anything that a script prints.
 * They count if they speak of the same thing, or if the error could not be told from others without them.
 */
export function withNeighbours(page: Page, tones: readonly Tone[], finding: Finding): Finding {
  const lines = [...stepBefore(page, tones, finding), ...accountAfter(page, tones, finding)];
  return {
    ...finding,
    details: [...finding.details, ...page.textOf(lines)],
    end: Math.max(finding.end, (lines.at(-1) ?? 0) + 1),
    evidence: [...finding.evidence, ...lines],
  };
}

/** "Applying migration 0042", before "the migration timed out". */
function stepBefore(page: Page, tones: readonly Tone[], finding: Finding): number[] {
  const index = finding.start - 1;
  const line = page.at(index);
  const isStep = tones[index] === "neutral" || tones[index] === "chatters";
  const words = wordsOf(finding);
  return isStep && !isEcho(line) && isVague(words) && shareTopic(line, words) ? [index] : [];
}

function accountAfter(page: Page, tones: readonly Tone[], finding: Finding): number[] {
  const words = wordsOf(finding);
  const needsAccount = finding.details.length === 0 && (isVague(words) || lacksReason(words));
  const first = page.at(finding.end) === "" ? finding.end + 1 : finding.end;
  if (needsAccount && isVague(words) && HINT.test(page.at(first))) return [first];

  const belongs = (line: string, at: number) => {
    if (TABLE_RULE.test(line)) return needsAccount;
    if (tones[at] !== "neutral" || WRAPPER.test(line) || saysNothing(line)) return false;
    return needsAccount || GIVES_REASON.test(line) || (at === finding.end && shareTopic(line, words));
  };
  const account = range(first, page.endOfRun(first, belongs));
  // A long run of plain lines is the output of something else, unless it is a table.
  const isTable = account.some((at) => TABLE_RULE.test(page.at(at)));
  return isTable || account.length <= LAST_WORDS_LINES
    ? account.filter((at) => tones[at] === "neutral")
    : account.slice(0, 1);
}

const TABLE_RULE = /^[\s|+┌├└]*[-=─]{3}[-=─\s|+:┬┼┴┐┤┘]*$/;
