import { REMAINDER_LINES_MAX } from "../limits.ts";
import { type Finding, RANK } from "../lines/finding.ts";
import { givesLine, namesWhatIsMissing } from "../lines/message-wording.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { markedSource, markLabel } from "../lines/quoted-source.ts";
import { FRAME } from "../lines/shapes.ts";
import { changesText, HUNK_HEADING } from "../readers/diffs.ts";
import { ownPlace } from "../readers/frames.ts";
import { Noise } from "./noise.ts";
import { specificityOf } from "./specificity.ts";
import { withoutUnrelatedLines } from "./unrelated-lines.ts";
import { leavesCauseToWarnings, mayGiveCause } from "./warnings.ts";

/** What a program said beside the errors that were found, and that is not known to be noise. */
export interface Remainder {
  /** In the order of the output. */
  lines: string[];
  /** The lines of the page from which they were read. */
  evidence: number[];
  /** Some of it follows the first error, where a program gives its reasons, or gives a place. */
  explains: boolean;
}

const INNERMOST_FRAME = /^\s*#?0\b/;

interface Said {
  index: number;
  text: string;
  evidence: number[];
}

/**
 * No rule can know on which line an unknown tool puts what tells two failures apart. So a line needs no
 * reason to count, but one to be left out. A gap in the rules then splits a failure, and does not merge two.
 */
export function remainderOf(
  output: OutputLines,
  findings: Finding[],
  known: Finding[],
): Remainder | undefined {
  const specificity = specificityOf(output, findings);
  const first = findings[0];
  if (!first || specificity === "complete") return undefined;

  const noise = new Noise(output, findings);
  const isRead = readLines(output, findings, known);
  const unread = range(noise.endOfEarlierSteps, output.lines.length).filter((index) => !isRead[index]);
  const quoted = unread.filter((index) => noise.has(index) && !noise.isInWarning(index));
  const spoken = unread.filter((index) => !noise.has(index));
  const telling = withoutUnrelatedLines(output, spoken, findings, specificity);
  const said = [
    ...telling.map((index) => ({ index, text: output.at(index).trim(), evidence: [index] })),
    ...(findings.every(namesWhatIsMissing) ? [] : placesAtFault(output, quoted)),
  ].sort((a, b) => a.index - b.index);
  const above = said.filter(({ index }) => index < first.start).slice(-REMAINDER_LINES_MAX);
  const below = said.filter(({ index }) => index >= first.start).slice(0, REMAINDER_LINES_MAX);
  const kept = [...above, ...below];
  if (kept.length === 0) return undefined;
  return {
    lines: kept.map(({ text }) => text),
    evidence: kept.flatMap(({ evidence }) => evidence),
    explains: below.length > 0 || above.some(({ text }) => givesLine(text)),
  };
}

/** Of quoted source and frames, what stays the same through other edits: marked lines, and the first place. */
function placesAtFault(output: OutputLines, quoted: number[]): Said[] {
  const marked = quoted.flatMap((index) => {
    const source = markedSource(output, [index]) ?? markLabel(output, [index]);
    return source ? [{ index, ...source }] : [];
  });
  const frames = quoted.filter((index) => FRAME.test(output.at(index)));
  const place = ownPlace(output, frames);
  // Where frames give no file, the innermost is all that there is.
  const index = place?.index ?? frames.find((at) => INNERMOST_FRAME.test(output.at(at)));
  if (index === undefined) return marked;
  return [
    ...marked,
    { index, text: place?.name ?? output.at(index).trim(), evidence: place?.evidence ?? [index] },
  ];
}

/** A reader that knows a format has chosen from its whole block. The general one only took some lines. */
function readLines(output: OutputLines, findings: Finding[], known: Finding[]): boolean[] {
  const isRead = output.lines.map(() => false);
  const needsWarnings = leavesCauseToWarnings(findings);
  const isIdleWarning = ({ rank, start }: Finding) =>
    rank === RANK.warning && !(needsWarnings && mayGiveCause(output.at(start)));
  // Only some shells report that a program has crashed.
  const asides = known.filter((finding) => isIdleWarning(finding) || finding.category === "crash");
  for (const { start, end, category } of [...findings, ...asides]) {
    if (category !== "general") isRead.fill(true, start, end);
    if (!HUNK_HEADING.test(output.at(start))) continue;
    // A long hunk has more changes than its finding holds.
    for (const index of range(start, end)) isRead[index] = !changesText(output.at(index));
  }
  for (const index of findings.flatMap(({ evidence }) => evidence)) isRead[index] = true;
  return isRead;
}
