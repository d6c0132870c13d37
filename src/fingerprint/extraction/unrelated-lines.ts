import { indentOf } from "../../core/text/text.ts";
import type { ErrorFinding } from "../lines/finding.ts";
import {
  isFileHeading,
  looksRelated,
  mayBeUnrelated,
  mayContinue,
  readsAsCode,
} from "../lines/nearby-lines.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import type { Specificity } from "./specificity.ts";

/**
 * Drops the candidates for context lines that a script or an application may have printed around the errors.
 * Their words cannot tell them from a reason or a title, so this goes by their form, their position and how
 * specific the errors are. All lines are given by index.
 */
export function withoutUnrelatedLines(
  output: OutputLines,
  candidates: number[],
  findings: ErrorFinding[],
  specificity: Specificity,
): number[] {
  const start = findings[0]?.start ?? 0;
  const above = candidates.filter((index) => index < start);
  const below = candidates.filter((index) => index >= start);
  return [
    ...keptAbove(output, above, findings, specificity),
    ...keptBelow(output, below, findings, specificity),
  ];
}

function keptAbove(
  output: OutputLines,
  lines: number[],
  findings: ErrorFinding[],
  specificity: Specificity,
): number[] {
  // An indented error has a heading somewhere above it, so all lines above count.
  const isIndented = specificity === "namesSubject" && indentOf(output.at(findings[0]?.start ?? 0)) > 0;
  if (specificity === "comparison" || specificity === "vague" || isIndented) return lines;

  // The same error may occur in two files, and some tools name the file only in a heading.
  const heading = lines.filter(
    (index) => index + 1 === findings[0]?.start && isFileHeading(output.at(index)),
  );
  if (specificity !== "namesCause") {
    // Some tools print the faulty statement right above the error, with no line number and no carets.
    const isEchoedSource = (index: number) =>
      index + 1 === findings[0]?.start && readsAsCode(output.at(index));
    return lines.filter(
      (index) => looksRelated(output, index) || isEchoedSource(index) || heading.includes(index),
    );
  }
  if (heading.length > 0) return heading;
  // Above an error that names its cause, only the related lines directly before it count.
  const related = lines.filter((index) => looksRelated(output, index));
  const lastUnrelated = lines.findLast((index) => !looksRelated(output, index)) ?? -1;
  return related.filter((index) => index > lastUnrelated);
}

function keptBelow(
  output: OutputLines,
  lines: number[],
  findings: ErrorFinding[],
  specificity: Specificity,
): number[] {
  if (specificity === "namesCause") return lines.filter((index) => mayContinue(output, index));
  if (specificity !== "pointsAtCause") return lines;
  // Below errors that point at their cause, all lines count but the unrelated ones at the very end.
  const endOfErrors = findings.reduce((end, finding) => Math.max(end, finding.end), 0);
  return lines.slice(
    0,
    lines.findLastIndex((index) => index < endOfErrors || !mayBeUnrelated(output, index)) + 1,
  );
}
