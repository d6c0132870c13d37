import { readCMakeDiagnostic, readHeadedDiagnostic, readLocatedDiagnostic } from "../readers/diagnostics.ts";
import { readHunk } from "../readers/diffs.ts";
import { EXCEPTION_READERS } from "../readers/exceptions.ts";
import { GeneralReader } from "../readers/general.ts";
import { readLintTable, readMarkedRule, readRuledReport } from "../readers/linters.ts";
import { readCrash, readLinkError } from "../readers/native.ts";
import { readFailingTest, readListedTest } from "../readers/tests.ts";
import { LABELLED, SIGNED } from "../readers/tone.ts";
import { withoutKnownCause } from "./fallbacks.ts";
import { type Finding, RANK, type Reader, wordsOf } from "./finding.ts";
import { indentOf, type Page } from "./page.ts";
import { withMarkedSource } from "./particulars.ts";
import { scan } from "./scan.ts";
import { MARKED_AS_FAILED } from "./shapes.ts";
import { isVague, saysNothing } from "./vocabulary.ts";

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

/** What a runtime prints last when an exception has ended the program. */
const DIED = /^Node\.js v\d/;
/** Words, unlike the place with which the next diagnostic begins. */
const GOES_ON = /^[A-Za-z]+:?(?: |$)/;

/** The errors that explain a failure, in the order of the output. Empty if it says nothing at all. */
export function extract(page: Page): Finding[] {
  return causesAmong(page, scan(page, READERS)).map((finding) => withMarkedSource(page, finding));
}

function causesAmong(page: Page, known: Finding[]): Finding[] {
  const best = known.reduce<number>((rank, finding) => Math.max(rank, finding.rank), RANK.lastWords);
  const leading = known.filter(({ rank }) => rank === best);
  const last = leading.at(-1);
  if (!last || best <= RANK.stated) {
    const hunks = scan(page, [readHunk]);
    return inOrder([...withoutKnownCause(page, known, hunks), ...hunks]);
  }
  if (last.category === "test") return inOrder([...leading, ...compileErrors(known)]);
  if (last.category === "exception")
    return [...withSurroundings(page, known, leading), ...finalComplaints(page, known, last.end)];
  return inOrder([...withSurroundings(page, known, leading), ...inSameFiles(known, leading)]);
}

/** Where a reader's block does not tell one error from another, the lines around it count. */
function withSurroundings(page: Page, known: Finding[], findings: Finding[]): Finding[] {
  let general: GeneralReader | undefined;
  // Few errors need it, and it costs a pass over the whole page.
  const neighbourhood = () => {
    general ??= new GeneralReader(page, known);
    return general.neighbourhood;
  };
  return findings.map((finding) => {
    if (isNestedException(page, finding)) return neighbourhood().withContext(finding);
    const title = finding.category === "exception" ? titleOf(page, finding) : undefined;
    if (title !== undefined) return neighbourhood().including(finding, [title]);
    if (isMuteException(finding)) return neighbourhood().withPrelude(finding);
    return isUnfinishedDiagnostic(page, finding) ? neighbourhood().withSequel(finding) : finding;
  });
}

/** A runner that no reader knows indents an exception below the test or the step that threw it. */
function isNestedException(page: Page, { category, isCause, evidence }: Finding): boolean {
  return category === "exception" && !isCause && evidence.every((at) => indentOf(page.at(at)) > 0);
}

/** Or it marks the name of the test as failed, right above. */
function titleOf(page: Page, { start }: Finding): number | undefined {
  const above = page.at(start - 1) === "" ? start - 2 : start - 1;
  return MARKED_AS_FAILED.test(page.at(above)) ? above : undefined;
}

function isMuteException(finding: Finding): boolean {
  return finding.category === "exception" && !finding.subject && saysNothing(wordsOf(finding));
}

function isUnfinishedDiagnostic(page: Page, { category, message, start, end }: Finding): boolean {
  return category === "diagnostic" && end === start + 1 && GOES_ON.test(page.at(end)) && isVague(message);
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
function finalComplaints(page: Page, known: Finding[], from: number): Finding[] {
  const isComplaint = (line: string) => LABELLED.test(line) || SIGNED.test(line);
  const after = page.lines.slice(from);
  if (after.some((line) => DIED.test(line)) || !after.some(isComplaint)) return [];
  const stated = new GeneralReader(page, known).statedErrors();
  return stated.filter(({ start, message }) => start >= from && isComplaint(message));
}

function inOrder(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => a.start - b.start);
}
