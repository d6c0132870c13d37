// The finding, which is one error as it was read from the output, and the readers that produce findings.

import type { OutputLines } from "./output-lines.ts";

/** How sure it is that a finding explains the failure. Of an output's findings, the highest rank counts. */
export const RANK = {
  /** The program's last lines, when nothing looks like an error. */
  lastLines: 0,
  warning: 1,
  /** A line that declares an error, in no known format. */
  stated: 2,
  /** A compiler's diagnostic, an exception or a crash. */
  diagnosed: 3,
  /** A failing test in the runner's closing list, which may be all that `| tail` has left. */
  listedTest: 4,
  test: 5,
} as const;

export type FindingRank = (typeof RANK)[keyof typeof RANK];

export type FailureCategory = "test" | "diagnostic" | "exception" | "crash" | "link" | "general" | "exit";

/** One error, as a reader understood it. */
export interface ErrorFinding {
  category: FailureCategory;
  rank: FindingRank;
  /** The error's main line, not yet normalised. */
  message: string;
  /** Further text that tells it from similar errors, such as compared values or the quoted source. */
  details: string[];
  /** The failing test, or the file or function at fault. */
  subject?: string;
  /** The id of the linter's rule that it breaks. */
  rule?: string;
  /** Whether it is the root cause of another finding, as after `Caused by:`. */
  isCause?: boolean;
  /** Whether it is an exception that ended the program, and that the runtime itself printed. */
  isUncaught?: boolean;
  /** The indexes of the first line of its block, and of the line after the block. */
  start: number;
  end: number;
  /** The indexes of the lines that an excerpt must keep, for the same finding to be read from it again. */
  evidence: number[];
}

/** A parser for one error format. Returns undefined unless an error in that format starts at line `index`. */
export type ErrorReader = (output: OutputLines, index: number) => ErrorFinding | undefined;

export function causesFirst(findings: ErrorFinding[]): ErrorFinding[] {
  return findings.toSorted((a, b) => Number(b.isCause ?? false) - Number(a.isCause ?? false));
}

/** A finding that consists of the single line `index`. */
export function lineFinding(
  category: FailureCategory,
  rank: FindingRank,
  message: string,
  index: number,
): ErrorFinding {
  return { category, rank, message, details: [], start: index, end: index + 1, evidence: [index] };
}

/** The message and the details as one text. */
export function fullMessageOf({ message, details }: Pick<ErrorFinding, "message" | "details">): string {
  return [message, ...details].join(" ").trim();
}
