import { PARSER_FRAMES_MAX, SOURCE_ABOVE_LINES } from "../limits.ts";
import type { Finding } from "../lines/finding.ts";
import { WARNS } from "../lines/line-kinds.ts";
import { namesSomething, namesWhatIsMissing, quotesName } from "../lines/message-wording.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { isSource, markedSource, numberedSourceAbove, unmarkedSource } from "../lines/quoted-source.ts";
import { FRAME } from "../lines/shapes.ts";
import { fileName } from "../normalisation/paths.ts";

/** `a.js:8`, `"a.ml", line 8` or `a.tf line 8`. */
const PLACE = /(?<![\w./\\@<>~-])([\w./\\@<>~-]+\.[A-Za-z]\w*)(?::|"?,? line )\d/;
const CLOSING_NUMBER = /(?<=[A-Za-z]):(\d+)$/;
const OPENING_NUMBER = /^[\s>]*(\d+)/;
const ENDS_IN_POSITION = /\d:?$/;
/** TypeScript quotes source only on a terminal, and a failure must be the same through a pipe. */
const OF_TYPESCRIPT = /\bTS\d{4,5}\b/;
const LIBRARY_THROW = /node_modules.*\n.*\bthrow\b/;
const LIBRARY_FUNCTION = /^\s+at (\S+) \(.*node_modules/;
const SYNTAX_ERROR = /(?:Syntax|Parse)Error\b/;
const NOTE = /\d: note: (.+)/;
const OF_A_PARSER = /syntax|pars|expected|undefined|unknown/i;

/**
 * "Unexpected token" and "cannot convert 'string' to 'int'" are the same words for many slips. An error
 * takes the source that it points at, whatever the format, and the file that is given with that source.
 * `ends` are those of all the blocks that were read.
 */
export function withMarkedSource(output: OutputLines, finding: Finding, ends: ReadonlySet<number>): Finding {
  const { category, start, end, subject, details, evidence } = finding;
  if (category === "test" || standsWithoutSource(finding)) return finding;

  // The source inside a stack trace is its reader's to choose, since it may be a library's.
  const block = range(start, end);
  const below = FRAME.test(output.at(start)) ? [] : block.slice(1);
  // Node quotes the `throw` only if nobody caught the exception, which makes it no other failure.
  const quoted = sourceAbove(output, start);
  const isOwnThrow = category === "exception" && !OF_A_PARSER.test(finding.message);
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

  const placeAt = subject ? undefined : lines.find((at) => givesPlace(output.at(at)));
  const file = placeAt === undefined ? undefined : PLACE.exec(output.at(placeAt))?.[1];
  return {
    ...finding,
    message: withoutQuotedLine(output, finding.message, source.evidence),
    subject: file ? fileName(file) : subject,
    details: [...details, source.text],
    evidence: [...evidence, ...source.evidence, ...(placeAt === undefined ? [] : [placeAt])],
  };
}

/** A diagnostic with neither a name nor source may leave the name to a note right below. */
function withNamingNote(output: OutputLines, finding: Finding): Finding {
  const { category, end, details, evidence } = finding;
  const note = category === "diagnostic" ? NOTE.exec(output.at(end))?.[1] : undefined;
  if (note === undefined || !quotesName(note) || namesSomething(finding.message)) return finding;
  return { ...finding, details: [...details, note], evidence: [...evidence, end] };
}

/** If a parser gives neither a name nor source, only its own functions tell what it was reading. */
function withParserFrames(output: OutputLines, finding: Finding): Finding {
  const { message, subject, start, end, details, evidence } = finding;
  if (subject !== undefined || !SYNTAX_ERROR.test(message) || quotesName(message)) return finding;
  const functionAt = (index: number) => LIBRARY_FUNCTION.exec(output.at(index))?.[1];
  const frames = range(start, end).filter(functionAt).slice(0, PARSER_FRAMES_MAX);
  if (frames.length === 0) return finding;
  const path = `in ${frames.map(functionAt).join(", ")}`;
  return { ...finding, details: [...details, path], evidence: [...evidence, ...frames] };
}

/** In `Error: page:4`, only the source behind that number shows that it is a line, and no port or status. */
function withoutQuotedLine(output: OutputLines, message: string, quoted: number[]): string {
  const number = CLOSING_NUMBER.exec(message)?.[1];
  const isQuoted =
    number !== undefined && quoted.some((at) => OPENING_NUMBER.exec(output.at(at))?.[1] === number);
  return isQuoted ? message.replace(CLOSING_NUMBER, "") : message;
}

function standsWithoutSource(finding: Finding): boolean {
  return OF_TYPESCRIPT.test(finding.message) || namesWhatIsMissing(finding);
}

/** Some tools quote first and complain after: a place, the source, then the message. */
function sourceAbove(output: OutputLines, start: number): number[] {
  let first = start;
  while (first > start - SOURCE_ABOVE_LINES && (output.at(first - 1) === "" || isSource(output, first - 1)))
    first--;
  // Source below an error of its own belongs to that error.
  return givesOnlyPlace(output.at(first - 1)) ? range(first - 1, start) : [];
}

/** The lines right above a diagnostic, nearest first, up to the block of whatever was reported before it. */
function unclaimedAbove(output: OutputLines, start: number, ends: ReadonlySet<number>): number[] {
  const lines: number[] = [];
  for (let at = start - 1; at >= start - SOURCE_ABOVE_LINES && !ends.has(at + 1); at--) {
    if (WARNS.test(output.at(at))) return [];
    lines.push(at);
  }
  return lines;
}

function givesPlace(line: string): boolean {
  return PLACE.test(line) && (!FRAME.test(line) || line.startsWith("File"));
}

function givesOnlyPlace(line: string): boolean {
  return ENDS_IN_POSITION.test(line) && PLACE.test(line);
}
