import { isTroubled } from "../readers/tone.ts";
import { compares, isFinalWord, isLocated } from "./doubt.ts";
import { type Finding, RANK, wordsOf } from "./finding.ts";
import { anyOf, indentOf, type Page, range } from "./page.ts";
import { isPlain, isRemark, isWordedAsRemark, mayOpenReport } from "./plain.ts";
import {
  countsErrors,
  givesColumn,
  isSentence,
  isVague,
  namesLikelyCulprit,
  namesMoreThanFile,
  namesSomething,
  relaysFailure,
} from "./vocabulary.ts";

/** A runner's opening, or a title that is plainly one. */
const OF_A_TEST_RUN = anyOf([
  /^(?:Fail(?:ed|ing) tests|Failures):$|\bRunning .{0,20}\b(?:test|suite)/,
  /\btest[_A-Z]\w*(?![\w./-]*\.[a-z])\b|^\W*(?:TEST CASE|Test|Suite|Scenario): +(?!fail)\w/,
]);
const COUNTS_FAILED = /\b[1-9]\d* (?:\w+ )?fail(?:ed|ing)\b/;

/**
 * A report that has said what is at fault, and why, tells its failure from others by itself. The sentences
 * and fields at either end of the output are then a script's.
 */
export function withoutOuterRemarks(page: Page, lines: number[], findings: Finding[]): number[] {
  const [first] = findings;
  const last = findings.at(-1);
  if (!first || !last) return lines;
  const opening = Math.min(lines.find((index) => mayOpenReport(page, index)) ?? Infinity, first.start);
  const settled = settledAt(page, findings);
  const isAside = (index: number) => (index >= settled ? isPlain(page, index) : isRemark(page, index));
  const own = lines.filter((index) => index >= opening && !isAside(index));
  const close = Math.max(own.at(-1) ?? 0, last.end - 1);
  if (!lines.some((index) => index < opening || index > close)) return lines;

  // The same values are compared in many tests, so they name nothing.
  const comparisons = findings.filter((each) => compares(each) && !givesColumn(page.at(each.start)));
  const others = findings.filter((each) => !comparisons.includes(each));
  const texts = [...others.map(wordsOf), ...page.textOf(own)];
  const report = {
    findings,
    comparison: comparisons[0],
    isPinpointed: others.some((each) => isPinpointed(page, each)),
    first,
    last,
    opening,
    close,
    texts,
  };
  const start = earliestTitle(page, report);
  const end = needsNoSequel(report) ? close : closingTally(page, report);
  // Terse words above may be echoed source, which only a report that names nothing has need of.
  const needsNoEcho = report.comparison !== undefined || texts.some(namesMoreThanFile);
  const isAbove = (index: number) => index < opening && (needsNoEcho || isWordedAsRemark(page.at(index)));
  return lines.filter((index) => (index >= start || !isAbove(index)) && index <= end);
}

/** Terse words in lower case may be a reason, but not once the errors have given theirs or been counted. */
function settledAt(page: Page, findings: Finding[]): number {
  const end = findings.at(-1)?.end ?? 0;
  if (findings.some((finding) => givesCause(page, finding))) return end;
  return page.findAfter(end - 1, isTally) ?? Infinity;
}

function givesCause(page: Page, finding: Finding): boolean {
  if (!explains(finding) || compares(finding)) return false;
  const words = wordsOf(finding);
  if (namesLikelyCulprit(words)) return true;
  const isThrown = finding.category === "exception" && isSentence(finding.message);
  return isPinpointed(page, finding) && (isThrown || namesMoreThanFile(words));
}

function isTally(line: string): boolean {
  return countsErrors(line) || COUNTS_FAILED.test(line);
}

interface Report {
  findings: Finding[];
  /** The first error that compares values, and may be of a test. */
  comparison: Finding | undefined;
  isPinpointed: boolean;
  first: Finding;
  last: Finding;
  /** Its first and its last line. */
  opening: number;
  close: number;
  texts: string[];
}

/** Values are compared under a title, which may be any sentence, but none above the first sign of a runner. */
function earliestTitle(page: Page, report: Report): number {
  const { comparison, opening, texts } = report;
  if (comparison) return range(0, comparison.end).find((at) => OF_A_TEST_RUN.test(page.at(at))) ?? 0;
  // What is indented stands below its heading.
  const hasSubject = indentOf(page.at(opening)) > 0 ? texts.some(namesMoreThanFile) : namesAnything(report);
  return hasSubject && givesReason(report) ? opening : 0;
}

/** A file may be wrong in many ways, so a complaint of one line has to name more, or to give its line. */
function needsNoSequel(report: Report): boolean {
  const { first, last, opening, close, texts } = report;
  const awaitsReason = close === last.start && !explains(last);
  if (awaitsReason || !givesReason(report)) return false;
  const goesOn = close > first.start || close > opening + 1;
  return texts.some(namesMoreThanFile) || report.isPinpointed || (goesOn && namesAnything(report));
}

/** A tool has said all by the time that it counts its failures, unless that count is all that it says. */
function closingTally(page: Page, { comparison, close, texts }: Report): number {
  if (!comparison && texts.every(isVague)) return Infinity;
  return page.findAfter(close, isTally) ?? Infinity;
}

function givesReason({ findings, first, close }: Report): boolean {
  // Below an error that only passes a failure on, whatever else the report holds is the reason.
  return findings.some(explains) || (findings.some(isComplaint) && close >= first.start + findings.length);
}

function namesAnything({ isPinpointed, texts }: Report): boolean {
  return isPinpointed || texts.some((text) => !isVague(text) || namesMoreThanFile(text));
}

function isPinpointed(page: Page, finding: Finding): boolean {
  if (finding.category === "exception" && finding.subject !== undefined) return true;
  if (givesColumn(page.at(finding.start))) return true;
  return isLocated(finding) && (isSentence(finding.message) || namesSomething(finding.message));
}

function explains(finding: Finding): boolean {
  return isComplaint(finding) && !relaysFailure(wordsOf(finding));
}

function isComplaint(finding: Finding): boolean {
  if (finding.rank === RANK.warning) return false;
  const isTrouble = finding.rank > RANK.lastWords || isLocated(finding) || isTroubled(wordsOf(finding));
  return isTrouble && (isFinalWord(finding) || compares(finding));
}
