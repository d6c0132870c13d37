import type { OutputLines } from "./output-lines.ts";

/** How surely a finding is the cause. Of the findings in an output, those of the highest rank count. */
export const RANK = {
  /** Anything that the program said last. */
  lastWords: 0,
  warning: 1,
  /** A line that declares an error, in no known format. */
  stated: 2,
  /** A compiler's diagnostic, an exception or a crash. */
  diagnosed: 3,
  /** A failing test in a closing list, which may be all that `| tail` has left. */
  listedTest: 4,
  test: 5,
} as const;

export type Rank = (typeof RANK)[keyof typeof RANK];

export type Category = "test" | "diagnostic" | "exception" | "crash" | "link" | "general" | "exit";

/** One error, as a reader understood it. */
export interface Finding {
  category: Category;
  rank: Rank;
  /** The heart of the error, for people. */
  message: string;
  /** Whatever else tells it from its lookalikes. */
  details: string[];
  /** The failing test, or the file or function at fault. */
  subject?: string;
  /** The id of the linter's rule that it breaks. */
  rule?: string;
  /** Another finding is its consequence. */
  isCause?: boolean;
  /** An exception that the runtime itself printed, as it ended the program. */
  isUncaught?: boolean;
  /** Its block of lines. The end is exclusive. */
  start: number;
  end: number;
  /** The lines of the block without which it would read differently. */
  evidence: number[];
}

/** Reads the error whose block has its heading at `index`, if that is in the reader's format. */
export type Reader = (output: OutputLines, index: number) => Finding | undefined;

export function causesFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(b.isCause ?? false) - Number(a.isCause ?? false));
}

/** An error that is one line and no more. */
export function lineFinding(category: Category, rank: Rank, message: string, index: number): Finding {
  return { category, rank, message, details: [], start: index, end: index + 1, evidence: [index] };
}

export function wordsOf({ message, details }: Pick<Finding, "message" | "details">): string {
  return [message, ...details].join(" ").trim();
}
