import { causesFirst, RANK, type Reader } from "../extraction/finding.ts";
import { anyOf, indentOf, Page, range } from "../extraction/page.ts";
import { scan } from "../extraction/scan.ts";
import { ADVICE, FRAME, isScenery, WRAPPER } from "../extraction/shapes.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import { EXCEPTION_READERS } from "./exceptions.ts";
import { TEST_FORMATS, type TestFormat } from "./test-formats.ts";

const ANY_HEADING = anyOf(TEST_FORMATS.map(({ heading }) => heading));
const LISTED_TEST = /^(?:FAILED|ERROR) [^\s:]+\.py::(\S+?(?:\[.*?\])?)(?: - (.+))?$/;
/** How many cases of one test fail depends on which were run. */
const PARAMETERS = /\[.*\]$/;
const BOOKKEEPING = /^\s*(?:duration_ms|location|failureType|type|at|exitCode|signal):|^#\s+at |^\S+:\d+$/;
const COMPARISON = /^\s*(?:[-+] |(?:expected|received|actual|got)\b.{0,20}:)/i;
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

  const below = range(index + 1, endOfReport(page, index, format));
  const { since, after, marker } = format;
  const opening =
    since && below.length === 0 ? page.findBefore(index, (each) => since.test(each)) : undefined;
  const report = opening === undefined ? below : range(opening + 1, index);
  const name = format.heading.exec(line)?.[1] ?? "";
  const { message, details, evidence } = marker ? markedAccount(page, report, marker) : account(page, report);
  const context = [opening, after && page.lines.findIndex((each) => after.test(each))];
  return {
    category: "test",
    rank: RANK.test,
    message,
    details,
    subject: name.replace(PARAMETERS, ""),
    start: opening ?? index,
    end: index + 1 + below.length,
    evidence: [index, ...evidence, ...context.filter((at) => at !== undefined)],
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

function markedAccount(page: Page, report: number[], marker: RegExp): Account {
  const marked = report.filter((at) => marker.test(page.at(at)));
  if (marked.length === 0) return account(page, report);
  const texts = marked.map((at) => page.at(at).replace(marker, ""));
  // How much of a comparison is explained depends on the verbosity.
  const count = ASSERTION.test(texts[0] ?? "") ? 1 : DETAIL_LINES_MAX;
  const [message = "", ...details] = texts.slice(0, count);
  return { message, details, evidence: marked.slice(0, count) };
}

/** The exceptions in a report and the values compared, or else its opening words. */
function account(page: Page, report: number[]): Account {
  const offset = report[0] ?? 0;
  const speaks = (at: number) =>
    !isScenery(page, at) && !ADVICE.test(page.at(at)) && !BOOKKEEPING.test(page.at(at));
  const exceptions = scan(new Page(report.map((at) => page.at(at))), EXCEPTION_READERS);
  const [first] = exceptions;
  if (!first) {
    const spoken = report.filter(speaks);
    const firstFrame = report.find(
      (at) => at > (spoken[0] ?? at) && FRAME.test(page.at(at)) && !BOOKKEEPING.test(page.at(at)),
    );
    const evidence = spoken.filter((at) => at < (firstFrame ?? Infinity)).slice(0, DETAIL_LINES_MAX);
    const [message = "", ...details] = page.textOf(evidence);
    return { message, details, evidence };
  }

  const ofExceptions = exceptions.flatMap(({ evidence }) => evidence.map((at) => at + offset));
  // A nested test's name goes on below the heading, up to a colon.
  const restOfName = report.filter((at) => at < first.start + offset && page.at(at - 1) !== "" && speaks(at));
  const title = page.at(restOfName.at(-1) ?? -1).endsWith(":") ? restOfName.slice(0, DETAIL_LINES_MAX) : [];
  const compared = report.filter(
    (at) => at > first.start + offset && COMPARISON.test(page.at(at)) && !ofExceptions.includes(at),
  );
  const others = [...title, ...compared.slice(0, DETAIL_LINES_MAX)];
  const [cause = first, ...consequences] = causesFirst(exceptions);
  return {
    message: cause.message,
    details: [...cause.details, ...consequences.map(({ message }) => message), ...page.textOf(others)],
    evidence: [...ofExceptions, ...others],
  };
}
