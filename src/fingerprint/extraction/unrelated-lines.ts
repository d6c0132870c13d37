import type { Finding } from "../lines/finding.ts";
import { isFileHeading, isPlain, isTied, mayContinue, readsAsCode } from "../lines/nearby-lines.ts";
import { indentOf, type OutputLines } from "../lines/output-lines.ts";
import type { Specificity } from "./specificity.ts";

/**
 * Takes out the lines that a script or an application may have printed around the errors. In unknown words
 * they look like a reason or a title, so only their place and what the errors leave open can tell them apart.
 */
export function withoutUnrelatedLines(
  output: OutputLines,
  spoken: number[],
  findings: Finding[],
  specificity: Specificity,
): number[] {
  const start = findings[0]?.start ?? 0;
  const above = spoken.filter((index) => index < start);
  const below = spoken.filter((index) => index >= start);
  return [
    ...keptAbove(output, above, findings, specificity),
    ...keptBelow(output, below, findings, specificity),
  ];
}

function keptAbove(
  output: OutputLines,
  lines: number[],
  findings: Finding[],
  specificity: Specificity,
): number[] {
  // An error that is indented stands below its heading.
  const isIndented = specificity === "reason" && indentOf(output.at(findings[0]?.start ?? 0)) > 0;
  if (specificity === "title" || specificity === "subject" || isIndented) return lines;

  // The same fault may lie in two files, and some tools name the file only in a heading.
  const heading = lines.filter(
    (index) => index + 1 === findings[0]?.start && isFileHeading(output.at(index)),
  );
  if (specificity !== "sequel") {
    // Some tools repeat the statement at fault right above their complaint, with no number and no marks.
    const isEchoedSource = (index: number) =>
      index + 1 === findings[0]?.start && readsAsCode(output.at(index));
    return lines.filter((index) => isTied(output, index) || isEchoedSource(index) || heading.includes(index));
  }
  if (heading.length > 0) return heading;
  const tied = lines.filter((index) => isTied(output, index));
  const stranger = lines.findLast((index) => !isTied(output, index)) ?? -1;
  return tied.filter((index) => index > stranger);
}

function keptBelow(
  output: OutputLines,
  lines: number[],
  findings: Finding[],
  specificity: Specificity,
): number[] {
  if (specificity === "sequel") return lines.filter((index) => mayContinue(output, index));
  if (specificity !== "details") return lines;
  const endOfErrors = findings.reduce((end, finding) => Math.max(end, finding.end), 0);
  return lines.slice(0, lines.findLastIndex((index) => index < endOfErrors || !isPlain(output, index)) + 1);
}
