// Reads the report of a failing test, in any of the formats that test-formats.ts lists.

import { anyOf } from "../../core/text/patterns.ts";
import { indentOf } from "../../core/text/text.ts";
import { BLOCK_LINES_MAX, COMPARED_LINES_MAX, DETAIL_LINES_MAX } from "../limits.ts";
import { causesFirst, type ErrorReader, RANK } from "../lines/finding.ts";
import { hasErrorWords } from "../lines/line-kinds.ts";
import { holdsComparison } from "../lines/message-wording.ts";
import { OutputLines, range } from "../lines/output-lines.ts";
import { carriesNoMessage, markedSource } from "../lines/quoted-source.ts";
import { scan } from "../lines/scan.ts";
import { ADVICE, FRAME, MARKED_AS_FAILED, WRAPPER } from "../lines/shapes.ts";
import { EXCEPTION_READERS } from "./exceptions.ts";
import { TEST_FORMATS, type TestFormat } from "./test-formats.ts";

const ANY_HEADING = anyOf(TEST_FORMATS.map(({ heading }) => heading));
/** `FAILED tests/a.py::test_total[3] - assert 1 == 2` */
const LISTED_TEST = /^(?:FAILED|ERROR) [^\s:]+\.py::(\S+?(?:\[.*?\])?)(?: - (.+))?$/;
/** The `[3]` of a parametrised test. It is dropped, because which cases fail depends on which were run. */
const PARAMETERS = /\[.*\]$/;
/** Lines of a report that only give a duration, a position or the like, such as TAP's `duration_ms:`. */
const BOOKKEEPING = /^\s*(?:duration_ms|location|failureType|type|at|exitCode|signal):|^#\s+at |^\S+:\d+$/;
/** A line of a diff, or one such as `Expected: 3`. */
const COMPARISON = /^\s*(?:[-+](?: |\s*["'\w])|(?:expected|received|actual|got)\b.{0,20}:)/i;
/** A line that ends in a colon but starts the error, and so is no part of the test's name. */
const LABEL = /(?:Error|Exception|Message):$/;
const COMMENT = /^\s*# /;
const SUBTEST = /^\s*# Subtest\b/;
const TRAILING_COLON = /:$/;
/** pytest's `assert False` shows no values, so only its statement tells it from others in the same test. */
const BARE_ASSERTION = /assert (?:not )?(?:True|False|None)$/;
const SYNTAX_ERROR = /\b(?:Syntax|Indentation|Parse)Error\b/;
const ASSERTION = /^(?:AssertionError|assert )/;

/** The error in a test's report. The fields mean the same as in an `ErrorFinding`. */
interface TestError {
  message: string;
  details: string[];
  evidence: number[];
}

export const readFailingTest: ErrorReader = (output, index) => {
  const line = output.at(index);
  if (!ANY_HEADING.test(line)) return undefined;
  const format = TEST_FORMATS.find(
    ({ heading, after }) => heading.test(line) && (!after || output.hasBefore(index, after)),
  );
  if (!format) return undefined;

  // A suite is reported as failing too, right above its failing test. Only the test counts.
  const next = output.at(index + 1);
  if (format.heading.test(next) && indentOf(next) > indentOf(line)) return undefined;

  const { heading, after, marker, entry } = format;
  const named = heading.exec(line)?.[1] ?? "";
  const below = range(index + 1, endOfReport(output, index, format));
  const above = below.length === 0 ? reportAbove(output, index, format, named) : undefined;
  const opening = above?.opening;
  const title = format.nameGoesOn ? restOfName(output, below) : [];
  const comment = format.namedInComment ? namingComment(output, index, heading) : [];
  const name = [...output.textOf(comment), named, ...output.textOf(title)].join(" ").trim();
  const report = above?.report ?? below.slice(title.length);
  const { message, details, evidence } = marker
    ? errorInMarkedLines(output, report, marker)
    : withStatement(
        output,
        report,
        errorInReport(output, entry ? withoutLogs(output, report, entry) : report),
      );
  const context = [opening, after && output.lines.findIndex((each) => after.test(each))];
  return {
    category: "test",
    rank: RANK.test,
    message,
    details,
    subject: name.replace(TRAILING_COLON, "").replace(PARAMETERS, "").trim(),
    start: opening ?? above?.report[0] ?? index,
    end: index + 1 + below.length,
    evidence: [index, ...comment, ...title, ...evidence, ...context.filter((at) => at !== undefined)],
  };
};

/** Reads pytest's closing list. The finding equals that of the full report, unless pytest cut the message. */
export const readListedTest: ErrorReader = (output, index) => {
  const [, name, message = ""] = LISTED_TEST.exec(output.at(index)) ?? [];
  if (name === undefined) return undefined;
  return {
    category: "test",
    rank: RANK.listedTest,
    message,
    details: [],
    subject: name.replace(PARAMETERS, "").replaceAll("::", "."),
    start: index,
    end: index + 1,
    evidence: [index],
  };
};

/**
 * The lines of a report that stands above its heading, as in `go test -v`, GoogleTest and Bun. `opening` is
 * the index of the line that announced the test, if the format has one.
 */
function reportAbove(
  output: OutputLines,
  index: number,
  { heading, since, follows }: TestFormat,
  name: string,
): { opening?: number; report: number[] } | undefined {
  if (follows) {
    const boundary = output.findBefore(index, (line) => follows.test(line));
    return {
      report: range(boundary === undefined ? Math.max(0, index - BLOCK_LINES_MAX) : boundary + 1, index),
    };
  }
  const opening = since && output.findBefore(index, (line) => since.test(line) && line.endsWith(name));
  if (opening === undefined) return undefined;
  const end = output.endOfRun(opening + 1, (line) => !since?.test(line) && !heading.test(line));
  return { opening, report: range(opening + 1, end) };
}

function endOfReport(output: OutputLines, index: number, { heading, until }: TestFormat): number {
  const depth = indentOf(output.at(index));
  const belongs = (line: string) => {
    if (heading.test(line) || WRAPPER.test(line)) return false;
    return until ? !until.test(line) : line === "" || indentOf(line) > depth;
  };
  // `endOfRun` would stop too early: Python prints the error below any number of frames.
  let end = index + 1;
  while (end < output.lines.length && belongs(output.at(end))) end++;
  return end;
}

/**
 * Go prints `t.Log` and `t.Error` alike, so this picks the entries that are failures. Those that compare
 * values are kept. So is a later entry with an error word, since a test stops at `t.Fatal`. If there are none
 * of either, the last entry is kept.
 */
function withoutLogs(output: OutputLines, report: number[], opening: RegExp): number[] {
  const starts = report.filter((at) => opening.test(output.at(at)));
  const entries = starts.map((start, nth) => range(start, starts[nth + 1] ?? (report.at(-1) ?? start) + 1));
  const wordsIn = (entry: number[]): string => output.textOf(entry).join(" ").replace(opening, "");
  const comparing = entries.filter((entry) => holdsComparison(wordsIn(entry)));
  const last = entries.findLast((entry) => hasErrorWords(wordsIn(entry))) ?? entries.at(-1) ?? report;
  const isLastLater = (last[0] ?? 0) > (comparing.at(-1)?.[0] ?? -1);
  return [
    ...comparing.flat(),
    ...(isLastLater && (comparing.length === 0 || hasErrorWords(wordsIn(last))) ? last : []),
  ];
}

/** The error in the lines that start with the format's marker, such as pytest's `E   `. */
function errorInMarkedLines(output: OutputLines, report: number[], marker: RegExp): TestError {
  const marked = report.filter((at) => marker.test(output.at(at)));
  if (marked.length === 0) return errorInReport(output, report);
  const texts = marked.map((at) => output.at(at).replace(marker, ""));
  // How much pytest explains below an assertion depends on `-v`. So those lines count only if the assertion's
  // own line has its values shortened with `...`.
  const [opening = ""] = texts;
  const count = ASSERTION.test(opening) && !opening.includes("...") ? 1 : DETAIL_LINES_MAX;
  const [message = "", ...details] = texts.slice(0, count);
  const statement = BARE_ASSERTION.test(message)
    ? report.filter((at) => output.at(at).startsWith(">")).slice(-1)
    : [];
  return {
    message,
    details: [...details, ...output.textOf(statement)],
    evidence: [...statement, ...marked.slice(0, count)],
  };
}

/** Adds the failing source line, because two assertions of one test can fail with the same values. */
function withStatement(output: OutputLines, report: number[], error: TestError): TestError {
  // After a syntax error the faulty file is quoted last, below the frames of whatever loaded it.
  const isSyntaxError = [error.message, ...error.details].some((line) => SYNTAX_ERROR.test(line));
  const source = markedSource(output, isSyntaxError ? withStack(output, report).toReversed() : report);
  if (!source) return error;
  return {
    ...error,
    details: [...error.details, source.text],
    evidence: [...error.evidence, ...source.evidence],
  };
}

/** The report's lines and the indented stack that follows them. */
function withStack(output: OutputLines, report: number[]): number[] {
  const end = (report.at(-1) ?? 0) + 1;
  const endOfStack = output.endOfRun(end, (line) => indentOf(line) > 0);
  return [...report, ...range(end, endOfStack)];
}

/** The exceptions in a report with the values that were compared. Without an exception, its first lines. */
function errorInReport(output: OutputLines, report: number[]): TestError {
  const offset = report[0] ?? 0;
  const exceptions = scan(new OutputLines(report.map((at) => output.at(at))), EXCEPTION_READERS);
  const [cause, ...consequences] = causesFirst(exceptions);
  if (!cause) return errorInFirstLines(output, report);

  const ofExceptions = exceptions.flatMap(({ evidence }) => evidence.map((at) => at + offset));
  const isCompared = (at: number) => at > cause.start + offset && COMPARISON.test(output.at(at));
  const compared = report
    .filter((at) => isCompared(at) && !ofExceptions.includes(at))
    .slice(0, COMPARED_LINES_MAX);
  const steps = report
    .filter((at) => at < cause.start + offset && MARKED_AS_FAILED.test(output.at(at)))
    .slice(-1);
  const extraLines = [...steps, ...compared];
  return {
    message: cause.message,
    details: [...cause.details, ...consequences.map(({ message }) => message), ...output.textOf(extraLines)],
    evidence: [...ofExceptions, ...extraLines],
  };
}

/** The report's first lines with a message, up to its stack. */
function errorInFirstLines(output: OutputLines, report: number[]): TestError {
  const evidence: number[] = [];
  for (const index of report) {
    const line = output.at(index);
    if (BOOKKEEPING.test(line) || ADVICE.test(line)) continue;
    if (evidence.length > 0 && FRAME.test(line)) break;
    // Compared values get more room, since the line in which two large values differ can be far down.
    const room = COMPARISON.test(line) ? DETAIL_LINES_MAX + COMPARED_LINES_MAX : DETAIL_LINES_MAX;
    if (evidence.length < room && !carriesNoMessage(output, index)) evidence.push(index);
  }
  const [message = "", ...details] = output.textOf(evidence);
  return { message, details, evidence };
}

/**
 * In TAP, the nearest `# comment` above a result may name the test. It does not if it belongs to the report
 * of an earlier failure, or is a `# Subtest` line, which repeats the heading.
 */
function namingComment(output: OutputLines, index: number, heading: RegExp): number[] {
  const comment = output.findBefore(index, (line) => COMMENT.test(line));
  if (comment === undefined || SUBTEST.test(output.at(comment))) return [];
  const above = output.findBefore(comment, (line) => !COMMENT.test(line));
  return heading.test(output.at(above ?? -1)) ? [] : [comment];
}

/** Mocha continues a test's name below the heading, with a line for each nested suite, up to a colon. */
function restOfName(output: OutputLines, below: number[]): number[] {
  const opening = below.slice(0, DETAIL_LINES_MAX);
  const last = opening.findIndex((at) => output.at(at) === "" || output.at(at).endsWith(":"));
  const lastLine = output.at(opening[last] ?? -1);
  return lastLine === "" || LABEL.test(lastLine) ? [] : opening.slice(0, last + 1);
}
