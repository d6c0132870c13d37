// The extraction stage: runs the readers over the output, and picks the findings that explain the failure.

import { type ErrorFinding, type ErrorReader, RANK } from "../lines/finding.ts";
import { ERROR_PREFIX, PROGRAM_PREFIX } from "../lines/line-kinds.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { scan } from "../lines/scan.ts";
import { NODE_CRASH_FOOTER } from "../lines/shapes.ts";
import { readCMakeDiagnostic, readHeadedDiagnostic, readLocatedDiagnostic } from "../readers/diagnostics.ts";
import { readHunk } from "../readers/diffs.ts";
import { EXCEPTION_READERS } from "../readers/exceptions.ts";
import { GeneralReader } from "../readers/general.ts";
import { readBiomeReport, readLintTable, readShellCheck } from "../readers/linters.ts";
import { readCrash, readLinkError } from "../readers/native.ts";
import { readFailingTest, readListedTest } from "../readers/tests.ts";
import { type ContextLines, contextLinesOf } from "./context-lines.ts";
import { fallbackFindings } from "./fallbacks.ts";
import { withMarkedSource } from "./source-details.ts";

/** Readers of narrow formats come before those of wider ones, which would match the same lines. */
const READERS: readonly ErrorReader[] = [
  readFailingTest,
  readListedTest,
  readLinkError,
  readCrash,
  ...EXCEPTION_READERS,
  readCMakeDiagnostic,
  readHeadedDiagnostic,
  readBiomeReport,
  readLocatedDiagnostic,
  readLintTable,
  readShellCheck,
];

export interface Extraction {
  /** The errors that explain the failure, in the order of the output. Empty if the output says nothing. */
  findings: ErrorFinding[];
  contextLines?: ContextLines;
}

export function extract(output: OutputLines): Extraction {
  const known = scan(output, READERS);
  const causes = chooseFindings(output, known);
  const ends = new Set([...known, ...causes].map(({ end }) => end));
  const findings = causes.map((finding) => withMarkedSource(output, finding, ends));
  return { findings, contextLines: contextLinesOf(output, findings, known) };
}

/** The findings of the highest rank, and those of a lower rank that belong with them. */
function chooseFindings(output: OutputLines, known: ErrorFinding[]): ErrorFinding[] {
  const best = known.reduce<number>((rank, finding) => Math.max(rank, finding.rank), RANK.lastLines);
  const leading = known.filter(({ rank }) => rank === best);
  const last = leading.at(-1);
  if (!last || best <= RANK.stated) {
    const hunks = scan(output, [readHunk]);
    return inOrder([...fallbackFindings(output, known, hunks), ...hunks]);
  }
  if (last.category === "test") return inOrder([...leading, ...compileErrors(known)]);
  if (last.category === "exception") return [...leading, ...errorsAfterException(output, known, last.end)];
  return inOrder([...leading, ...inSameFiles(known, leading)]);
}

/**
 * Diagnostics without a column or a severity, in files that also have a sure one. A tool may give a column
 * for only some of its errors.
 */
function inSameFiles(known: ErrorFinding[], diagnosed: ErrorFinding[]): ErrorFinding[] {
  const files = new Set(diagnosed.map(({ subject }) => subject));
  return known.filter(
    ({ category, rank, subject }) => category === "diagnostic" && rank === RANK.stated && files.has(subject),
  );
}

/** Compile errors count beside failing tests: one package's tests may fail while another's do not compile. */
function compileErrors(known: ErrorFinding[]): ErrorFinding[] {
  return known.filter(({ category, rank }) => category === "diagnostic" && rank === RANK.diagnosed);
}

/**
 * The errors after line `from`, such as `fatal: …`. A program may log an exception, carry on, and then fail
 * for another reason.
 */
function errorsAfterException(output: OutputLines, known: ErrorFinding[], from: number): ErrorFinding[] {
  const isErrorLine = (line: string) => ERROR_PREFIX.test(line) || PROGRAM_PREFIX.test(line);
  const after = output.lines.slice(from);
  if (after.some((line) => NODE_CRASH_FOOTER.test(line)) || !after.some(isErrorLine)) return [];
  const stated = new GeneralReader(output, known).statedErrors();
  return stated.filter(({ start, message }) => start >= from && isErrorLine(message));
}

function inOrder(findings: ErrorFinding[]): ErrorFinding[] {
  return findings.sort((a, b) => a.start - b.start);
}
