import { anyOf } from "../core/text/patterns.ts";
import type { Extraction } from "./extraction/extract.ts";
import { HEADLINE_CHARS_MAX, HEADLINE_FINDINGS_MAX } from "./limits.ts";
import { causesFirst, type Finding, wordsOf } from "./lines/finding.ts";
import type { OutputLines } from "./lines/output-lines.ts";

const ERROR_CODE = anyOf([
  /\bERR_[A-Z_\d]+\b|\b[A-Z]{1,4}\d{3,5}\b(?<!SHA\d+|ISO\d+|RFC\d+|ES\d+)|\bORA-\d+/,
  /\bE(?:NO[A-Z]{2,}|CONN[A-Z]+|ADDR[A-Z]+|ACCES|PERM|EXIST|ISDIR|PIPE|MFILE|BUSY|INVAL|TIMEDOUT|AI_AGAIN|RESOLVE|TARGET|INTEGRITY)\b/,
]);

/** As Node prints an error's own fields below its stack. */
const CODE_PROPERTY = /^ +code: ['"]([A-Z\d][A-Z\d_]{2,40})['"],?$/m;

const TRANSIENT = anyOf(
  [
    /rate.?limit|too many (?:requests|connections)|try again later|temporar(?:y|ily)|service unavailable|bad gateway|overloaded/,
    /(?<![-'"`.])\btimed? ?out\b|timeout(?:error|exception)|deadline exceeded|connection reset|socket hang up|deadlock detected|database is locked/,
    /\bE(?:TIMEDOUT|CONNRESET|AI_AGAIN|AGAIN|BUSY)\b|(?:status|code|HTTP\S*|error):? E?(?:429|50[234])\b/,
  ],
  "i",
);

const WHITESPACE = /\s+/g;

/** The cause first, then as much of the rest as fits. */
export function headlineOf({ findings, remainder }: Extraction): string {
  const distinct = [...new Set(causesFirst(findings).map(summaryOf))];
  const beside = remainder ? [remainder.lines.join(" ")] : [];
  return clip([...distinct.slice(0, HEADLINE_FINDINGS_MAX), ...beside].join(" · "));
}

export function clip(text: string): string {
  const line = text.replace(WHITESPACE, " ").trim();
  return line.length <= HEADLINE_CHARS_MAX
    ? line
    : `${line.slice(0, HEADLINE_CHARS_MAX - 1).toWellFormed()}…`;
}

export function codeOf(findings: Finding[], output: OutputLines): string | null {
  for (const finding of causesFirst(findings)) {
    const block = output.lines.slice(finding.start, finding.end).join("\n");
    const code = ERROR_CODE.exec(wordsOf(finding))?.[0] ?? CODE_PROPERTY.exec(block)?.[1];
    if (code) return code;
  }
  return null;
}

/** A compiler that mentions a timeout is speaking of a name in the source. */
export function isTransient({ findings, remainder }: Extraction): boolean {
  const events = findings.filter(({ category }) => category !== "diagnostic");
  if (events.length === 0) return false;
  return [...events.map(wordsOf), ...(remainder?.lines ?? [])].some((words) => TRANSIENT.test(words));
}

export function summaryOf(finding: Finding): string {
  const { category, subject } = finding;
  const words = wordsOf(finding);
  if (!subject) return words;
  return category === "exception" ? `${words} (in ${subject})` : `${subject}: ${words || "failed"}`;
}
