import { anyOf } from "../../core/text/patterns.ts";
import { BLOCK_LINES_MAX, COMPARED_LINES_MAX, DETAIL_LINES_MAX } from "../limits.ts";
import { causesFirst, RANK, type Reader } from "../lines/finding.ts";
import { indentOf, Page, range } from "../lines/page.ts";
import { scan } from "../lines/scan.ts";
import { ADVICE, FRAME, MARKED_AS_FAILED, WRAPPER } from "../lines/shapes.ts";
import { isScenery, markedSource } from "../lines/source.ts";
import { holdsComparison } from "../lines/vocabulary.ts";
import { EXCEPTION_READERS } from "./exceptions.ts";
import { TEST_FORMATS, type TestFormat } from "./test-formats.ts";
import { isTroubled } from "./tone.ts";

const ANY_HEADING = anyOf(TEST_FORMATS.map(({ heading }) => heading));
const LISTED_TEST = /^(?:FAILED|ERROR) [^\s:]+\.py::(\S+?(?:\[.*?\])?)(?: - (.+))?$/;
/** How many cases of one test fail depends on which were run. */
const PARAMETERS = /\[.*\]$/;
const BOOKKEEPING = /^\s*(?:duration_ms|location|failureType|type|at|exitCode|signal):|^#\s+at |^\S+:\d+$/;
const COMPARISON = /^\s*(?:[-+](?: |\s*["'\w])|(?:expected|received|actual|got)\b.{0,20}:)/i;
const LABEL = /(?:Error|Exception|Message):$/;
const COMMENT = /^\s*# /;
const SUBTEST = /^\s*# Subtest\b/;
const TRAILING_COLON = /:$/;
/** It shows no values, so the statement has to tell it from others in the same test. */
const BARE_ASSERTION = /assert (?:not )?(?:True|False|None)$/;
const UNPARSED = /\b(?:Syntax|Indentation|Parse)Error\b/;
const ASSERTION = /^(?:AssertionError|assert )/;

/** What a test's report says. */
interface Account {
  message: string;
  details: string[];
  evidence: number[];
}

export const readFailingTest: Reader = (page, index) => {
  const line = page.at(index);
  if (!ANY_HEADING.test(line)) return undefined;
  const format = TEST_FORMATS.find(
    ({ heading, after }) => heading.test(line) && (!after || page.hasBefore(index, after)),
  );
  if (!format) return undefined;

  // A group of tests is reported as failing too, right above its member.
  const next = page.at(index + 1);
  if (format.heading.test(next) && indentOf(next) > indentOf(line)) return undefined;

  const { heading, after, marker, entry } = format;
  const named = heading.exec(line)?.[1] ?? "";
  const below = range(index + 1, endOfReport(page, index, format));
  const above = below.length === 0 ? reportAbove(page, index, format, named) : undefined;
  const opening = above?.opening;
  const title = format.nameGoesOn ? restOfName(page, below) : [];
  const comment = format.namedInComment ? namingComment(page, index, heading) : [];
  const name = [...page.textOf(comment), named, ...page.textOf(title)].join(" ").trim();
  const report = above?.report ?? below.slice(title.length);
  const { message, details, evidence } = marker
    ? markedAccount(page, report, marker)
    : withStatement(page, report, account(page, entry ? withoutLogs(page, report, entry) : report));
  const context = [opening, after && page.lines.findIndex((each) => after.test(each))];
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

/** pytest's closing list. It reads like the full report, unless the message was cut to fit the screen. */
export const readListedTest: Reader = (page, index) => {
  const [, name, message = ""] = LISTED_TEST.exec(page.at(index)) ?? [];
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

/** `opening` is the line above the report that names the test. */
function reportAbove(
  page: Page,
  index: number,
  { heading, since, follows }: TestFormat,
  name: string,
): { opening?: number; report: number[] } | undefined {
  if (follows) {
    const boundary = page.findBefore(index, (line) => follows.test(line));
    return {
      report: range(boundary === undefined ? Math.max(0, index - BLOCK_LINES_MAX) : boundary + 1, index),
    };
  }
  const opening = since && page.findBefore(index, (line) => since.test(line) && line.endsWith(name));
  if (opening === undefined) return undefined;
  const end = page.endOfRun(opening + 1, (line) => !since?.test(line) && !heading.test(line));
  return { opening, report: range(opening + 1, end) };
}

function endOfReport(page: Page, index: number, { heading, until }: TestFormat): number {
  const depth = indentOf(page.at(index));
  const belongs = (line: string) => {
    if (heading.test(line) || WRAPPER.test(line)) return false;
    return until ? !until.test(line) : line === "" || indentOf(line) > depth;
  };
  // Python prints the error below frames of any number, so a report has no bound but its end.
  let end = index + 1;
  while (end < page.lines.length && belongs(page.at(end))) end++;
  return end;
}

/**
 * Go prints `t.Log` and `t.Error` alike. The entries that compare values are the assertions. Without any it is
 * the last that speaks of trouble, since a test stops at `t.Fatal`, and failing that the last of all.
 */
function withoutLogs(page: Page, report: number[], opening: RegExp): number[] {
  const starts = report.filter((at) => opening.test(page.at(at)));
  const entries = starts.map((start, nth) => range(start, starts[nth + 1] ?? (report.at(-1) ?? start) + 1));
  const wordsIn = (entry: number[]): string => page.textOf(entry).join(" ").replace(opening, "");
  const comparing = entries.filter((entry) => holdsComparison(wordsIn(entry)));
  const last = entries.findLast((entry) => isTroubled(wordsIn(entry))) ?? entries.at(-1) ?? report;
  const isLastLater = (last[0] ?? 0) > (comparing.at(-1)?.[0] ?? -1);
  return [
    ...comparing.flat(),
    ...(isLastLater && (comparing.length === 0 || isTroubled(wordsIn(last))) ? last : []),
  ];
}

function markedAccount(page: Page, report: number[], marker: RegExp): Account {
  const marked = report.filter((at) => marker.test(page.at(at)));
  if (marked.length === 0) return account(page, report);
  const texts = marked.map((at) => page.at(at).replace(marker, ""));
  // How much of a comparison is explained depends on the verbosity, so that counts only if the values are elided.
  const [opening = ""] = texts;
  const count = ASSERTION.test(opening) && !opening.includes("...") ? 1 : DETAIL_LINES_MAX;
  const [message = "", ...details] = texts.slice(0, count);
  const statement = BARE_ASSERTION.test(message)
    ? report.filter((at) => page.at(at).startsWith(">")).slice(-1)
    : [];
  return {
    message,
    details: [...details, ...page.textOf(statement)],
    evidence: [...statement, ...marked.slice(0, count)],
  };
}

/** Two assertions of one test can fail with the same values. */
function withStatement(page: Page, report: number[], told: Account): Account {
  // A file that does not parse is quoted last, below the frames of whatever loaded it.
  const isUnparsed = [told.message, ...told.details].some((line) => UNPARSED.test(line));
  const source = markedSource(page, isUnparsed ? withStack(page, report).toReversed() : report);
  if (!source) return told;
  return {
    ...told,
    details: [...told.details, source.text],
    evidence: [...told.evidence, ...source.evidence],
  };
}

function withStack(page: Page, report: number[]): number[] {
  const end = (report.at(-1) ?? 0) + 1;
  const endOfStack = page.endOfRun(end, (line) => indentOf(line) > 0);
  return [...report, ...range(end, endOfStack)];
}

/** The exceptions in a report and the values compared, or else its opening words. */
function account(page: Page, report: number[]): Account {
  const offset = report[0] ?? 0;
  const exceptions = scan(new Page(report.map((at) => page.at(at))), EXCEPTION_READERS);
  const [cause, ...consequences] = causesFirst(exceptions);
  if (!cause) return openingWords(page, report);

  const ofExceptions = exceptions.flatMap(({ evidence }) => evidence.map((at) => at + offset));
  const isCompared = (at: number) => at > cause.start + offset && COMPARISON.test(page.at(at));
  const compared = report
    .filter((at) => isCompared(at) && !ofExceptions.includes(at))
    .slice(0, COMPARED_LINES_MAX);
  const steps = report
    .filter((at) => at < cause.start + offset && MARKED_AS_FAILED.test(page.at(at)))
    .slice(-1);
  const telling = [...steps, ...compared];
  return {
    message: cause.message,
    details: [...cause.details, ...consequences.map(({ message }) => message), ...page.textOf(telling)],
    evidence: [...ofExceptions, ...telling],
  };
}

function openingWords(page: Page, report: number[]): Account {
  const evidence: number[] = [];
  for (const index of report) {
    const line = page.at(index);
    if (BOOKKEEPING.test(line) || ADVICE.test(line)) continue;
    if (evidence.length > 0 && FRAME.test(line)) break;
    // The line in which two large values differ can be far down.
    const room = COMPARISON.test(line) ? DETAIL_LINES_MAX + COMPARED_LINES_MAX : DETAIL_LINES_MAX;
    if (evidence.length < room && !isScenery(page, index)) evidence.push(index);
  }
  const [message = "", ...details] = page.textOf(evidence);
  return { message, details, evidence };
}

/** The nearest comment above, unless it is the report of an earlier failure or repeats the heading. */
function namingComment(page: Page, index: number, heading: RegExp): number[] {
  const comment = page.findBefore(index, (line) => COMMENT.test(line));
  if (comment === undefined || SUBTEST.test(page.at(comment))) return [];
  const above = page.findBefore(comment, (line) => !COMMENT.test(line));
  return heading.test(page.at(above ?? -1)) ? [] : [comment];
}

/** A name may go on below its heading, a line for each level of nesting, up to a colon. */
function restOfName(page: Page, below: number[]): number[] {
  const opening = below.slice(0, DETAIL_LINES_MAX);
  const last = opening.findIndex((at) => page.at(at) === "" || page.at(at).endsWith(":"));
  const lastLine = page.at(opening[last] ?? -1);
  return lastLine === "" || LABEL.test(lastLine) ? [] : opening.slice(0, last + 1);
}
