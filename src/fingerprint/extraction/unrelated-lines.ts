import type { Finding } from "../lines/finding.ts";
import { indentOf, type Page } from "../lines/page.ts";
import { isFileHeading, isPlain, isTied, mayContinue, readsAsCode } from "../lines/plain.ts";
import type { Specificity } from "./specificity.ts";

/**
 * Takes out the lines that a script or an application may have printed around the errors. In unknown words
 * they look like a reason or a title, so only their place and what the errors leave open can tell them apart.
 */
export function withoutUnrelatedLines(
  page: Page,
  spoken: number[],
  findings: Finding[],
  specificity: Specificity,
): number[] {
  const start = findings[0]?.start ?? 0;
  const above = spoken.filter((index) => index < start);
  const below = spoken.filter((index) => index >= start);
  return [...keptAbove(page, above, findings, specificity), ...keptBelow(page, below, findings, specificity)];
}

function keptAbove(page: Page, lines: number[], findings: Finding[], specificity: Specificity): number[] {
  // An error that is indented stands below its heading.
  const isIndented = specificity === "reason" && indentOf(page.at(findings[0]?.start ?? 0)) > 0;
  if (specificity === "title" || specificity === "subject" || isIndented) return lines;

  // The same fault may lie in two files, and some tools name the file only in a heading.
  const heading = lines.filter((index) => index + 1 === findings[0]?.start && isFileHeading(page.at(index)));
  if (specificity !== "sequel") {
    // Some tools repeat the statement at fault right above their complaint, with no number and no marks.
    const isEchoedSource = (index: number) => index + 1 === findings[0]?.start && readsAsCode(page.at(index));
    return lines.filter((index) => isTied(page, index) || isEchoedSource(index) || heading.includes(index));
  }
  if (heading.length > 0) return heading;
  const tied = lines.filter((index) => isTied(page, index));
  const stranger = lines.findLast((index) => !isTied(page, index)) ?? -1;
  return tied.filter((index) => index > stranger);
}

function keptBelow(page: Page, lines: number[], findings: Finding[], specificity: Specificity): number[] {
  if (specificity === "sequel") return lines.filter((index) => mayContinue(page, index));
  if (specificity !== "details") return lines;
  const endOfErrors = findings.reduce((end, finding) => Math.max(end, finding.end), 0);
  return lines.slice(0, lines.findLastIndex((index) => index < endOfErrors || !isPlain(page, index)) + 1);
}
