import { readCMakeDiagnostic, readHeadedDiagnostic, readLocatedDiagnostic } from "../readers/diagnostics.ts";
import { EXCEPTION_READERS } from "../readers/exceptions.ts";
import { GeneralReader } from "../readers/general.ts";
import { readLintTable, readMarkedRule, readRuledReport } from "../readers/linters.ts";
import { readCrash, readLinkError } from "../readers/native.ts";
import { readFailingTest, readListedTest } from "../readers/tests.ts";
import { SIGNED } from "../readers/tone.ts";
import { type Finding, lineFinding, RANK, type Reader } from "./finding.ts";
import { type Page, range } from "./page.ts";
import { withMarkedSource } from "./particulars.ts";
import { scan } from "./scan.ts";
import { WRAPPER } from "./shapes.ts";
import { markedSource } from "./source.ts";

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

const LABELLED = /^(?:fatal|error|Error|FATAL)\b/;
/** What a runtime prints last when an exception has ended the program. */
const DIED = /^Node\.js v\d/;
const ABOUT_WARNINGS = /\bwarnings?\b/i;

/** The errors that explain a failure, in the order of the output. Empty if it says nothing at all. */
export function extract(page: Page): Finding[] {
  return causesAmong(page, scan(page, READERS)).map((finding) => withMarkedSource(page, finding));
}

function causesAmong(page: Page, known: Finding[]): Finding[] {
  const best = known.reduce<number>((rank, finding) => Math.max(rank, finding.rank), RANK.lastWords);
  const leading = known.filter(({ rank }) => rank === best);
  const last = leading.at(-1);
  if (!last || best <= RANK.stated) return inOrder(withoutKnownCause(page, known));
  if (last.category === "test") return inOrder([...leading, ...compileErrors(known)]);
  if (last.category === "exception") return [...leading, ...finalComplaints(page, known, last.end)];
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
function finalComplaints(page: Page, known: Finding[], from: number): Finding[] {
  const isComplaint = (line: string) => LABELLED.test(line) || SIGNED.test(line);
  const after = page.lines.slice(from);
  if (after.some((line) => DIED.test(line)) || !after.some(isComplaint)) return [];
  const stated = new GeneralReader(page, known).statedErrors();
  return stated.filter(({ start, message }) => start >= from && isComplaint(message));
}

/** The best that there is, from declared errors down to a runner's bare complaint. */
function withoutKnownCause(page: Page, known: Finding[]): Finding[] {
  const general = new GeneralReader(page, known);
  const declared = [...known.filter(({ rank }) => rank === RANK.stated), ...general.statedErrors()];
  // An abort is how a program ends after saying why, and not every shell reports it.
  const reasons = declared.filter(
    ({ category, message }) => !(category === "crash" && message.startsWith("Abort")),
  );
  return firstFilled([
    () => reasons,
    () => declared,
    () => lastWordsOrWarnings(general, known),
    () => quotedSource(page),
    () => general.remains(),
    () => closingComplaint(page),
  ]);
}

function inOrder(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => a.start - b.start);
}

function firstFilled(choices: (() => Finding[])[]): Finding[] {
  for (const choice of choices) {
    const findings = choice();
    if (findings.length > 0) return findings;
  }
  return [];
}

/** Warnings are the cause only if nothing else is wrong, as under `--max-warnings 0`. */
function lastWordsOrWarnings(general: GeneralReader, knownWarnings: Finding[]): Finding[] {
  const lastWords = general.lastWords();
  if (!lastWords.every(({ message }) => ABOUT_WARNINGS.test(message))) return lastWords;
  return [...knownWarnings, ...general.warnings(), ...lastWords];
}

/** All that `| tail` may have left of an error is the source that it points at. */
function quotedSource(page: Page): Finding[] {
  const source = markedSource(page, range(0, page.lines.length));
  if (!source) return [];
  const [start = 0] = source.evidence;
  return [{ ...lineFinding("general", RANK.lastWords, source.text, start), evidence: source.evidence }];
}

function closingComplaint(page: Page): Finding[] {
  const index = page.lines.findIndex((line) => WRAPPER.test(line));
  return index < 0 ? [] : [lineFinding("exit", RANK.lastWords, page.at(index).trim(), index)];
}
