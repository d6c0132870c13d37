// Context lines are the lines outside the errors that enter the signature too. They are needed for tools that
// no reader knows, which may print what tells two failures apart on any line.

import { CONTEXT_LINES_MAX } from "../limits.ts";
import { type ErrorFinding, RANK } from "../lines/finding.ts";
import { givesLine, namesWhatIsMissing } from "../lines/message-wording.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { caretLabel, markedSource } from "../lines/quoted-source.ts";
import { FRAME } from "../lines/shapes.ts";
import { changesText, HUNK_HEADING } from "../readers/diffs.ts";
import { firstProjectFrame } from "../readers/frames.ts";
import { Noise } from "./noise.ts";
import { specificityOf } from "./specificity.ts";
import { withoutUnrelatedLines } from "./unrelated-lines.ts";
import { leavesCauseToWarnings, mayGiveCause } from "./warnings.ts";

/** What a program printed around the errors that were found, less noise and unrelated lines. */
export interface ContextLines {
  /** Their texts, in the order of the output. */
  lines: string[];
  /** The indexes of the output lines from which they were read. */
  evidence: number[];
  /** Whether they may explain the failure: one follows the first error, or gives a line number. */
  explains: boolean;
}

/** Frame number 0, as gdb and Rust print it. */
const INNERMOST_FRAME = /^\s*#?0\b/;

interface ContextLine {
  index: number;
  text: string;
  evidence: number[];
}

/**
 * Every line counts unless a rule leaves it out. A gap in the rules then gives one failure two fingerprints,
 * which is safer than giving two failures one. `findings` are the chosen errors, and `known` all that the
 * readers found.
 */
export function contextLinesOf(
  output: OutputLines,
  findings: ErrorFinding[],
  known: ErrorFinding[],
): ContextLines | undefined {
  const specificity = specificityOf(output, findings);
  const first = findings[0];
  if (!first || specificity === "recognised") return undefined;

  const noise = new Noise(output, findings);
  const isRead = linesAlreadyRead(output, findings, known);
  const unread = range(noise.endOfEarlierSteps, output.lines.length).filter((index) => !isRead[index]);
  const quoted = unread.filter((index) => noise.has(index) && !noise.isInWarning(index));
  const candidates = unread.filter((index) => !noise.has(index));
  const related = withoutUnrelatedLines(output, candidates, findings, specificity);
  const all = [
    ...related.map((index) => ({ index, text: output.at(index).trim(), evidence: [index] })),
    ...(findings.every(namesWhatIsMissing) ? [] : stableSourceAndFrame(output, quoted)),
  ].sort((a, b) => a.index - b.index);
  const above = all.filter(({ index }) => index < first.start).slice(-CONTEXT_LINES_MAX);
  const below = all.filter(({ index }) => index >= first.start).slice(0, CONTEXT_LINES_MAX);
  const kept = [...above, ...below];
  if (kept.length === 0) return undefined;
  return {
    lines: kept.map(({ text }) => text),
    evidence: kept.flatMap(({ evidence }) => evidence),
    explains: below.length > 0 || above.some(({ text }) => givesLine(text)),
  };
}

/**
 * The parts of quoted source and stack traces that unrelated edits do not change: the marked lines, and the
 * first frame in the project's code.
 */
function stableSourceAndFrame(output: OutputLines, quoted: number[]): ContextLine[] {
  const marked = quoted.flatMap((index) => {
    const source = markedSource(output, [index]) ?? caretLabel(output, [index]);
    return source ? [{ index, ...source }] : [];
  });
  const frames = quoted.filter((index) => FRAME.test(output.at(index)));
  const location = firstProjectFrame(output, frames);
  // If no frame gives a file of the project, the innermost frame is used as it is.
  const index = location?.index ?? frames.find((at) => INNERMOST_FRAME.test(output.at(at)));
  if (index === undefined) return marked;
  return [
    ...marked,
    { index, text: location?.name ?? output.at(index).trim(), evidence: location?.evidence ?? [index] },
  ];
}

/**
 * For each line, whether a reader has dealt with it. A reader of a known format has judged its whole block,
 * and the general reader only the lines that it took.
 */
function linesAlreadyRead(output: OutputLines, findings: ErrorFinding[], known: ErrorFinding[]): boolean[] {
  const isRead = output.lines.map(() => false);
  const needsWarnings = leavesCauseToWarnings(findings);
  const isIrrelevantWarning = ({ rank, start }: ErrorFinding) =>
    rank === RANK.warning && !(needsWarnings && mayGiveCause(output.at(start)));
  // A crash report is never context, because only some shells print one.
  const irrelevant = known.filter((finding) => isIrrelevantWarning(finding) || finding.category === "crash");
  for (const { start, end, category } of [...findings, ...irrelevant]) {
    if (category !== "general") isRead.fill(true, start, end);
    if (!HUNK_HEADING.test(output.at(start))) continue;
    // A long hunk has more changes than its finding holds.
    for (const index of range(start, end)) isRead[index] = !changesText(output.at(index));
  }
  for (const index of findings.flatMap(({ evidence }) => evidence)) isRead[index] = true;
  return isRead;
}
