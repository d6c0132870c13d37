// The fields that describe a failure to a reader: its headline, its error code, and whether a retry may help.
// None of them affects the fingerprint.

import { anyOf } from "../core/text/patterns.ts";
import type { Extraction } from "./extraction/extract.ts";
import { HEADLINE_CHARS_MAX, HEADLINE_FINDINGS_MAX } from "./limits.ts";
import { causesFirst, type ErrorFinding, fullMessageOf } from "./lines/finding.ts";
import type { OutputLines } from "./lines/output-lines.ts";

/** Codes such as `ERR_REQUIRE_ESM`, `TS2304`, `ORA-00942` and `ENOENT`, but not `SHA256` or `RFC3339`. */
const ERROR_CODE = anyOf([
  /\bERR_[A-Z_\d]+\b|\b[A-Z]{1,4}\d{3,5}\b(?<!SHA\d+|ISO\d+|RFC\d+|ES\d+)|\bORA-\d+/,
  /\bE(?:NO[A-Z]{2,}|CONN[A-Z]+|ADDR[A-Z]+|ACCES|PERM|EXIST|ISDIR|PIPE|MFILE|BUSY|INVAL|TIMEDOUT|AI_AGAIN|RESOLVE|TARGET|INTEGRITY)\b/,
]);

/** `  code: 'MODULE_NOT_FOUND',`, which Node prints below an error's stack. */
const CODE_PROPERTY = /^ +code: ['"]([A-Z\d][A-Z\d_]{2,40})['"],?$/m;

/** Wordings of errors that may go away by themselves: rate limits, timeouts, locks and HTTP 429 or 50x. */
const TRANSIENT = anyOf(
  [
    /rate.?limit|too many (?:requests|connections)|try again later|temporar(?:y|ily)|service unavailable|bad gateway|overloaded/,
    /(?<![-'"`.])\btimed? ?out\b|timeout(?:error|exception)|deadline exceeded|connection reset|socket hang up|deadlock detected|database is locked/,
    /\bE(?:TIMEDOUT|CONNRESET|AI_AGAIN|AGAIN|BUSY)\b|(?:status|code|HTTP\S*|error):? E?(?:429|50[234])\b/,
  ],
  "i",
);

const WHITESPACE = /\s+/g;

/** One line that lists the errors, root causes first, and then the context lines as far as they fit. */
export function headlineOf({ findings, contextLines }: Extraction): string {
  const distinct = [...new Set(causesFirst(findings).map(summaryOf))];
  const context = contextLines ? [contextLines.lines.join(" ")] : [];
  return clipToHeadline([...distinct.slice(0, HEADLINE_FINDINGS_MAX), ...context].join(" · "));
}

/** Puts a text on one line, and cuts it to the length of a headline. */
export function clipToHeadline(text: string): string {
  const line = text.replace(WHITESPACE, " ").trim();
  return line.length <= HEADLINE_CHARS_MAX
    ? line
    : `${line.slice(0, HEADLINE_CHARS_MAX - 1).toWellFormed()}…`;
}

export function codeOf(findings: ErrorFinding[], output: OutputLines): string | null {
  for (const finding of causesFirst(findings)) {
    const block = output.lines.slice(finding.start, finding.end).join("\n");
    const code = ERROR_CODE.exec(fullMessageOf(finding))?.[0] ?? CODE_PROPERTY.exec(block)?.[1];
    if (code) return code;
  }
  return null;
}

/**
 * Whether a retry may be enough. Diagnostics are skipped: a compiler that mentions "timeout" means a name in
 * the source.
 */
export function isTransient({ findings, contextLines }: Extraction): boolean {
  const runtimeErrors = findings.filter(({ category }) => category !== "diagnostic");
  if (runtimeErrors.length === 0) return false;
  return [...runtimeErrors.map(fullMessageOf), ...(contextLines?.lines ?? [])].some((words) =>
    TRANSIENT.test(words),
  );
}

/** One error in words, with its test, file or function. */
export function summaryOf(finding: ErrorFinding): string {
  const { category, subject } = finding;
  const words = fullMessageOf(finding);
  if (!subject) return words;
  return category === "exception" ? `${words} (in ${subject})` : `${subject}: ${words || "failed"}`;
}
