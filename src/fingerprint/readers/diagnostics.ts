import { DETAIL_LINES_MAX } from "../limits.ts";
import { type Finding, RANK, type Rank, type Reader } from "../lines/finding.ts";
import { indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { isScenery, isSource, markLabel } from "../lines/quoted-source.ts";
import { ADVICE, CARET, FRAME, ROUTINE } from "../lines/shapes.ts";
import { fileName } from "../normalisation/paths.ts";
import { placeOf } from "./frames.ts";

const FILE = String.raw`(?:[A-Za-z]:)?[^\s:()"]*(?:\.[A-Za-z][\w+]*|file|<\w+>)`;
/** `:3:7`, `:3.7-9`, `(3,7)` or `:[3,7]`. */
const POSITION = String.raw`:\d+(?:[:.-]\d+){0,3}|\(\d+(?:, ?\d+){0,3}\)|:\[\d+,\d+\]`;
/** `cart.add(3) was refused` is a call, and its sentence goes on. A message behind a place starts anew. */
const AFTER_POSITION = String.raw` ?: ?| - |(?<!\)) | (?=[A-Z[]|error|fatal|warn)`;
/** An optional log level or program, then the place, then the message. */
const LOCATED = new RegExp(
  String.raw`^(?:\[(\w+)\] +|([ew]): (?:file://)?|[\w.+/-]+: ?)??(${FILE})(${POSITION})(?![:.-]?\d)(?:${AFTER_POSITION})\s*(\S.*)`,
);
const HAS_COLUMN = /\d[:,.]\d/;
/** Indented, a place is more often a frame or a log line. Only linters give a column there. */
const LISTED_UNDER_FILE = /^ +\S+:\d+:\d+: \S/;
const CMAKE = /^CMake (?:\w+ )?(Error|Warning)(?: \(dev\))? at (\S+):\d+(?: \(\w+\))?:$/;

const SEVERITY =
  /^\[?(?:fatal |syntax |parse )?(error|fatal|warning|warn|note|notice|info|help|hint|remark)\b\]?(?::\s*|\s+)/i;
const NOT_AN_ERROR = /^(?:w|warn|warning|note|notice|info|help|hint|remark)$/i;
/** Lines that only say how the compiler got to an error, and Python's warnings. */
const CONTEXT =
  /^(?:required (?:from|by)|in (?:expansion|instantiation) |\w*Warning: |in (?:[\w<]\S*|[`'].*')$)/;
/** It quotes one line of source. */
const PYTHON_WARNING = /^\w+Warning: /;

/** A message first and its place below, as from rustc, esbuild, Ruff and Biome. */
const HEADING =
  /^\s*(?:[✘▲×] )?(?:\[(error|warning)\]|(error|warning)(?:\[(\w+)\])?:|(?=[A-Z]+\d+ )|[x×] ) ?(.+)/i;
const PLACE_BELOW = new RegExp(String.raw`^\s*(?:(?:-->|[┌╭,][─▸-]\[?) ?(${FILE}):\d|(${FILE}):\d+:\d+:$)`);
/** tsc's pretty form quotes source behind a bare line number, with only marks below. */
const NUMBERED_SOURCE = /^\s*\d+ /;

const LOG_LEVEL = /^\[\w+\] (?= )/;
const EXPLANATION = /^(?:DETAIL|HINT|CONTEXT|QUERY):/;
/** A build tool that relays a compiler's error drops some of these lines, and keeps the symbol. */
const INCIDENTAL = /^\s*(?:location:|HINT:|CONTEXT:|QUERY:)/;

/** `F401 message`, `message (errcheck)` or `message [no-undef]`. A compiler's codes are no rules. */
const LINT_RULE = /^(?!TS|CS)([A-Z]{1,4}\d{3,4}):? |[([](?!typecheck|compile)([a-z][a-z\d/-]{2,})[)\]]$/;

/** `file:line: message` in its many spellings. */
export const readLocatedDiagnostic: Reader = (output, index) => {
  const line = output.at(index);
  const match = LOCATED.exec(LISTED_UNDER_FILE.test(line) ? line.trimStart() : line);
  if (!match) return undefined;
  const [, level, shortLevel, file = "", position = "", text = ""] = match;
  const severity = SEVERITY.exec(text);
  // The position is part of a log line's format, as in Go's standard logger.
  if (!severity && ROUTINE.test(text)) return undefined;

  const message = text.slice(severity?.[0].length);
  // Logs give a file and a line too, but only compilers and linters give a column.
  const implied = HAS_COLUMN.test(position) ? "error" : undefined;
  const rank = CONTEXT.test(text) ? RANK.warning : rankOf(severity?.[1] ?? level ?? shortLevel ?? implied);
  return { ...withBlock(output, index, { rank, message, file }), rule: implied && ruleIn(message) };
};

export const readHeadedDiagnostic: Reader = (output, index) => {
  const match = HEADING.exec(output.at(index));
  if (!match) return undefined;
  const placeAt = output.at(index + 1) === "" ? index + 2 : index + 1;
  const place = PLACE_BELOW.exec(output.at(placeAt));
  if (!place) return undefined;

  const end = output.endOfRun(
    placeAt + 1,
    (line, at) => indentOf(line) > 0 || isSource(output, at) || isAside(line),
  );
  const label = markLabel(output, range(placeAt, end));
  return {
    category: "diagnostic",
    rank: rankOf(match[1] ?? match[2] ?? "error"),
    message: [match[3], match[4]].filter(Boolean).join(": "),
    rule: match[2] === undefined ? ruleIn(match[4] ?? "") : undefined,
    details: label ? [label.text] : [],
    subject: fileName(place[1] ?? place[2] ?? ""),
    start: index,
    end,
    evidence: [index, placeAt, ...(label?.evidence ?? [])],
  };
};

/** CMake wraps its message over the indented lines below the place. The first paragraph is the error. */
export const readCMakeDiagnostic: Reader = (output, index) => {
  const match = CMAKE.exec(output.at(index));
  if (!match) return undefined;
  const paragraph = range(
    index + 1,
    output.endOfRun(index + 1, (line) => indentOf(line) > 0),
  );
  const end = output.endOfRun(index + 1, (line) => line === "" || indentOf(line) > 0);
  const message = output.textOf(paragraph).join(" ");
  const introduced = message.endsWith(":")
    ? range(index + 1 + paragraph.length, end).slice(0, DETAIL_LINES_MAX)
    : [];
  return {
    category: "diagnostic",
    rank: rankOf(match[1]),
    message,
    details: output.textOf(introduced),
    subject: fileName(match[2] ?? ""),
    start: index,
    end,
    evidence: [index, ...paragraph, ...introduced],
  };
};

/** It reads the same whether a compiler prints it or a loader throws it. */
export function isCompilerError(line: string): boolean {
  return LOCATED.exec(line)?.[5]?.startsWith("error") ?? false;
}

export function rankOf(severity: string | undefined): Rank {
  if (severity === undefined) return RANK.stated;
  return NOT_AN_ERROR.test(severity) ? RANK.warning : RANK.diagnosed;
}

function ruleIn(message: string): string | undefined {
  return LINT_RULE.exec(message)?.slice(1).find(Boolean);
}

function isAside(line: string): boolean {
  return line === "..." || line.startsWith("help:") || line.startsWith("note:");
}

function withBlock(
  output: OutputLines,
  index: number,
  head: { rank: Rank; message: string; file: string },
): Finding {
  const untagged = (at: number) => output.at(at).replace(LOG_LEVEL, "");
  const end = output.endOfRun(index + 1, (line, at) => {
    if (LOCATED.test(line) || LISTED_UNDER_FILE.test(line)) return false;
    if (at > index + 1 && PYTHON_WARNING.test(head.message)) return false;
    if (line === "") return NUMBERED_SOURCE.test(output.at(at + 1)) && CARET.test(output.at(at + 2));
    // A stack trace after a warning is that of the failure which follows it.
    if (FRAME.test(line)) return head.rank !== RANK.warning;
    return indentOf(untagged(at)) > 0 || isSource(output, at) || EXPLANATION.test(line);
  });
  const block = range(index + 1, end);
  const isDetail = (at: number) =>
    !isScenery(output, at) && ![ADVICE, INCIDENTAL, ROUTINE].some((aside) => aside.test(untagged(at)));
  const more = block.filter(isDetail).slice(0, DETAIL_LINES_MAX);
  // An interpreter may report a fault at run time in a compiler's form, with the function in the trace below.
  const frames = block.filter((at) => FRAME.test(output.at(at)));
  const place = frames.length > 0 ? placeOf(output, head.message, frames) : undefined;
  return {
    category: "diagnostic",
    rank: head.rank,
    message: head.message,
    details: [...more.map(untagged), ...(place ? [place.name] : [])],
    subject: fileName(head.file),
    start: index,
    end,
    evidence: [index, ...more, ...(place?.evidence ?? [])],
  };
}
