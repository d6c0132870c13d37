import { type Finding, RANK, type Reader } from "../lines/finding.ts";
import { LABELLED, SIGNED } from "../lines/line-kinds.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { scan } from "../lines/scan.ts";
import { DIED } from "../lines/shapes.ts";
import { readCMakeDiagnostic, readHeadedDiagnostic, readLocatedDiagnostic } from "../readers/diagnostics.ts";
import { readHunk } from "../readers/diffs.ts";
import { EXCEPTION_READERS } from "../readers/exceptions.ts";
import { GeneralReader } from "../readers/general.ts";
import { readLintTable, readMarkedRule, readRuledReport } from "../readers/linters.ts";
import { readCrash, readLinkError } from "../readers/native.ts";
import { readFailingTest, readListedTest } from "../readers/tests.ts";
import { type Remainder, remainderOf } from "./context-lines.ts";
import { withoutKnownCause } from "./fallbacks.ts";
import { withMarkedSource } from "./source-details.ts";

/** Narrow formats come before wide ones that would also match their lines. */
const READERS: readonly Reader[] = [
  readFailingTest,
  readListedTest,
  readLinkError,
  readCrash,
  ...EXCEPTION_READERS,
  readCMakeDiagnostic,
  readHeadedDiagnostic,
  readRuledReport,
  readLocatedDiagnostic,
  readLintTable,
  readMarkedRule,
];

export interface Extraction {
  /** The errors that explain a failure, in the order of the output. Empty if it says nothing at all. */
  findings: Finding[];
  remainder?: Remainder;
}

export function extract(output: OutputLines): Extraction {
  const known = scan(output, READERS);
  const causes = causesAmong(output, known);
  const ends = new Set([...known, ...causes].map(({ end }) => end));
  const findings = causes.map((finding) => withMarkedSource(output, finding, ends));
  return { findings, remainder: remainderOf(output, findings, known) };
}

function causesAmong(output: OutputLines, known: Finding[]): Finding[] {
  const best = known.reduce<number>((rank, finding) => Math.max(rank, finding.rank), RANK.lastWords);
  const leading = known.filter(({ rank }) => rank === best);
  const last = leading.at(-1);
  if (!last || best <= RANK.stated) {
    const hunks = scan(output, [readHunk]);
    return inOrder([...withoutKnownCause(output, known, hunks), ...hunks]);
  }
  if (last.category === "test") return inOrder([...leading, ...compileErrors(known)]);
  if (last.category === "exception") return [...leading, ...finalComplaints(output, known, last.end)];
  return inOrder([...leading, ...inSameFiles(known, leading)]);
}

/** A tool that gives a column for some of its errors gives only a line for others. */
function inSameFiles(known: Finding[], diagnosed: Finding[]): Finding[] {
  const files = new Set(diagnosed.map(({ subject }) => subject));
  return known.filter(
    ({ category, rank, subject }) => category === "diagnostic" && rank === RANK.stated && files.has(subject),
  );
}

/** One package's tests may fail while another's do not even compile. */
function compileErrors(known: Finding[]): Finding[] {
  return known.filter(({ category, rank }) => category === "diagnostic" && rank === RANK.diagnosed);
}

/** An exception that was logged and survived is followed by the program's real last complaint. */
function finalComplaints(output: OutputLines, known: Finding[], from: number): Finding[] {
  const isComplaint = (line: string) => LABELLED.test(line) || SIGNED.test(line);
  const after = output.lines.slice(from);
  if (after.some((line) => DIED.test(line)) || !after.some(isComplaint)) return [];
  const stated = new GeneralReader(output, known).statedErrors();
  return stated.filter(({ start, message }) => start >= from && isComplaint(message));
}

function inOrder(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => a.start - b.start);
}
