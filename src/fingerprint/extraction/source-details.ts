// Adds details to errors whose words fit many mistakes: the source line that they point at, or else a
// compiler's note or a parser's functions.

import { PARSER_FRAMES_MAX, SOURCE_ABOVE_LINES } from "../limits.ts";
import type { ErrorFinding } from "../lines/finding.ts";
import { WARNING } from "../lines/line-kinds.ts";
import { namesSomething, namesWhatIsMissing, quotesName } from "../lines/message-wording.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { isQuotedSource, markedSource, numberedSourceAbove, unmarkedSource } from "../lines/quoted-source.ts";
import { FRAME } from "../lines/shapes.ts";
import { fileName } from "../normalisation/paths.ts";

/** `a.js:8`, `"a.ml", line 8` or `a.tf line 8`. */
const FILE_AND_LINE = /(?<![\w./\\@<>~-])([\w./\\@<>~-]+\.[A-Za-z]\w*)(?::|"?,? line )\d/;
const CLOSING_NUMBER = /(?<=[A-Za-z]):(\d+)$/;
const OPENING_NUMBER = /^[\s>]*(\d+)/;
const ENDS_IN_POSITION = /\d:?$/;
/**
 * TypeScript quotes source only on a terminal. Its source is ignored, so that a pipe gives the same failure.
 */
const TYPESCRIPT_CODE = /\bTS\d{4,5}\b/;
/** A `throw` statement that Node quotes from a dependency. */
const LIBRARY_THROW = /node_modules.*\n.*\bthrow\b/;
const LIBRARY_FUNCTION = /^\s+at (\S+) \(.*node_modules/;
const SYNTAX_ERROR = /(?:Syntax|Parse)Error\b/;
/** `a.c:3:7: note: …` */
const NOTE = /\d: note: (.+)/;
const PARSER_WORDS = /syntax|pars|expected|undefined|unknown/i;

/**
 * Adds the source line that an error points at, and its file, in any format. "Unexpected token" is the same
 * message for many mistakes, and the source tells them apart. `ends` holds the end of every block that was
 * read, so that no source is taken from another error.
 */
export function withMarkedSource(
  output: OutputLines,
  finding: ErrorFinding,
  ends: ReadonlySet<number>,
): ErrorFinding {
  const { category, start, end, subject, details, evidence } = finding;
  if (category === "test" || ignoresSource(finding)) return finding;

  // Source inside a stack trace may be a library's, so choosing from it is left to the trace's reader.
  const block = range(start, end);
  const below = FRAME.test(output.at(start)) ? [] : block.slice(1);
  // Node quotes the `throw` statement only if nobody caught the exception. It is the same failure either way,
  // so that source is ignored, unless a parser is quoting its input.
  const quoted = sourceAbove(output, start);
  const isOwnThrow = category === "exception" && !PARSER_WORDS.test(finding.message);
  const above = isOwnThrow || LIBRARY_THROW.test(output.textOf(quoted).join("\n")) ? [] : quoted;
  const lines = markedSource(output, below) ? below : above;
  const source =
    markedSource(output, lines) ??
    unmarkedSource(output, below) ??
    numberedSourceAbove(output, start) ??
    markedSource(output, category === "diagnostic" ? unclaimedAbove(output, start, ends) : []);
  if (!source)
    return category === "exception" ? withParserFrames(output, finding) : withNamingNote(output, finding);
  if (details.includes(source.text)) return finding;

  const fileAt = subject ? undefined : lines.find((at) => givesFileAndLine(output.at(at)));
  const file = fileAt === undefined ? undefined : FILE_AND_LINE.exec(output.at(fileAt))?.[1];
  return {
    ...finding,
    message: withoutQuotedLine(output, finding.message, source.evidence),
    subject: file ? fileName(file) : subject,
    details: [...details, source.text],
    evidence: [...evidence, ...source.evidence, ...(fileAt === undefined ? [] : [fileAt])],
  };
}

/** If a diagnostic has neither a name nor source, adds the note right below it that quotes a name. */
function withNamingNote(output: OutputLines, finding: ErrorFinding): ErrorFinding {
  const { category, end, details, evidence } = finding;
  const note = category === "diagnostic" ? NOTE.exec(output.at(end))?.[1] : undefined;
  if (note === undefined || !quotesName(note) || namesSomething(finding.message)) return finding;
  return { ...finding, details: [...details, note], evidence: [...evidence, end] };
}

/**
 * If a library's syntax error has neither a name nor source, adds the parser's innermost functions, which
 * tell what it was reading. The fingerprint then changes if they are renamed or cut off.
 */
function withParserFrames(output: OutputLines, finding: ErrorFinding): ErrorFinding {
  const { message, subject, start, end, details, evidence } = finding;
  if (subject !== undefined || !SYNTAX_ERROR.test(message) || quotesName(message)) return finding;
  const functionAt = (index: number) => LIBRARY_FUNCTION.exec(output.at(index))?.[1];
  const frames = range(start, end).filter(functionAt).slice(0, PARSER_FRAMES_MAX);
  if (frames.length === 0) return finding;
  const path = `in ${frames.map(functionAt).join(", ")}`;
  return { ...finding, details: [...details, path], evidence: [...evidence, ...frames] };
}

/** Drops the `:4` of `Error: page:4` if line 4 is quoted, which shows that it is no port or status. */
function withoutQuotedLine(output: OutputLines, message: string, quoted: number[]): string {
  const number = CLOSING_NUMBER.exec(message)?.[1];
  const isQuoted =
    number !== undefined && quoted.some((at) => OPENING_NUMBER.exec(output.at(at))?.[1] === number);
  return isQuoted ? message.replace(CLOSING_NUMBER, "") : message;
}

function ignoresSource(finding: ErrorFinding): boolean {
  return TYPESCRIPT_CODE.test(finding.message) || namesWhatIsMissing(finding);
}

/** The lines above a message, for tools that print a position, then the source, and then the message. */
function sourceAbove(output: OutputLines, start: number): number[] {
  let first = start;
  while (
    first > start - SOURCE_ABOVE_LINES &&
    (output.at(first - 1) === "" || isQuotedSource(output, first - 1))
  )
    first--;
  // If the line above the source is more than a position, it is another error, and the source is that one's.
  return endsInFileAndLine(output.at(first - 1)) ? range(first - 1, start) : [];
}

/** The lines right above a diagnostic, nearest first, as far as the end of the previous error's block. */
function unclaimedAbove(output: OutputLines, start: number, ends: ReadonlySet<number>): number[] {
  const lines: number[] = [];
  for (let at = start - 1; at >= start - SOURCE_ABOVE_LINES && !ends.has(at + 1); at--) {
    if (WARNING.test(output.at(at))) return [];
    lines.push(at);
  }
  return lines;
}

function givesFileAndLine(line: string): boolean {
  return FILE_AND_LINE.test(line) && (!FRAME.test(line) || line.startsWith("File"));
}

function endsInFileAndLine(line: string): boolean {
  return ENDS_IN_POSITION.test(line) && FILE_AND_LINE.test(line);
}
