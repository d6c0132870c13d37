// Readers for the diagnostics of compilers and linters: a message with a file and a position.

import { indentOf } from "../../core/text/text.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import { type ErrorFinding, type ErrorReader, type FindingRank, RANK } from "../lines/finding.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { caretLabel, carriesNoMessage, isQuotedSource } from "../lines/quoted-source.ts";
import { ADVICE, CARET, FRAME, ROUTINE } from "../lines/shapes.ts";
import { fileName } from "../normalisation/paths.ts";
import { distinguishingLocation } from "./frames.ts";

const FILE = String.raw`(?:[A-Za-z]:)?[^\s:()"]*(?:\.[A-Za-z][\w+]*|file|<\w+>)`;
/** `:3:7`, `:3.7-9`, `(3,7)` or `:[3,7]`. */
const POSITION = String.raw`:\d+(?:[:.-]\d+){0,3}|\(\d+(?:, ?\d+){0,3}\)|:\[\d+,\d+\]`;
/**
 * What separates the position from the message. After `)`, a space alone is not enough unless a new message
 * starts: `cart.add(3) was refused` is a call in a sentence.
 */
const AFTER_POSITION = String.raw` ?: ?| - |(?<!\)) | (?=[A-Z[]|error|fatal|warn)`;
/**
 * `src/a.c:3:7: error: …`, perhaps after a log level or a program. The groups are the level as in `[ERROR]`,
 * the level as in Kotlin's `e: `, the file, the position and the message.
 */
const LOCATED = new RegExp(
  String.raw`^(?:\[(\w+)\] +|([ew]): (?:file://)?|[\w.+/-]+: ?)??(${FILE})(${POSITION})(?![:.-]?\d)(?:${AFTER_POSITION})\s*(\S.*)`,
);
const HAS_COLUMN = /\d[:,.]\d/;
/** An indented position is usually a frame or a log line. With a column, it is a linter's finding. */
const LISTED_UNDER_FILE = /^ +\S+:\d+:\d+: \S/;
const CMAKE = /^CMake (?:\w+ )?(Error|Warning)(?: \(dev\))? at (\S+):\d+(?: \(\w+\))?:$/;

const SEVERITY =
  /^\[?(?:fatal |syntax |parse )?(error|fatal|warning|warn|note|notice|info|help|hint|remark)\b\]?(?::\s*|\s+)/i;
const NOT_AN_ERROR = /^(?:w|warn|warning|note|notice|info|help|hint|remark)$/i;
/**
 * Messages that only say how the compiler got to an error, such as "required from here", and Python's
 * warnings.
 */
const CONTEXT =
  /^(?:required (?:from|by)|in (?:expansion|instantiation) |\w*Warning: |in (?:[\w<]\S*|[`'].*')$)/;
/** `DeprecationWarning: …`. Python quotes exactly one line of source below it. */
const PYTHON_WARNING = /^\w+Warning: /;

/** A message whose position is on a line below, as from rustc, esbuild and Ruff: `error[E0308]: …`. */
const HEADING =
  /^\s*(?:[✘▲×] )?(?:\[(error|warning)\]|(error|warning)(?:\[(\w+)\])?:|(?=[A-Z]+\d+ )|[x×] ) ?(.+)/i;
const ARROW = /(?:-->|[┌╭,][─▸-]\[?)/.source;
/** That position: `--> src/a.rs:3:7`, or esbuild's `a.js:3:7:`. */
const POSITION_BELOW = new RegExp(String.raw`^\s*(?:${ARROW} ?(${FILE}):\d|(${FILE}):\d+:\d+:$)`);
/** `tsc --pretty` quotes source after an empty line and a bare line number, with `~~~` below. */
const NUMBERED_SOURCE = /^\s*\d+ /;

const LOG_LEVEL = /^\[\w+\] (?= )/;
/** The unindented lines that continue an error of PostgreSQL. */
const EXPLANATION = /^(?:DETAIL|HINT|CONTEXT|QUERY):/;
/**
 * Lines that do not count, such as javac's `location:`, which a build tool may drop when it relays the error.
 */
const INCIDENTAL = /^\s*(?:location:|HINT:|CONTEXT:|QUERY:)/;

/**
 * `F401 message`, `message (errcheck)` or `message [no-undef]`. Compiler codes such as TS2304 are not rules.
 */
const LINT_RULE = /^(?!TS|CS)([A-Z]{1,4}\d{3,4}):? |[([](?!typecheck|compile)([a-z][a-z\d/-]{2,})[)\]]$/;

/** Reads `file:line: message` in its many spellings. */
export const readLocatedDiagnostic: ErrorReader = (output, index) => {
  const line = output.at(index);
  const match = LOCATED.exec(LISTED_UNDER_FILE.test(line) ? line.trimStart() : line);
  if (!match) return undefined;
  const [, level, shortLevel, file = "", position = "", text = ""] = match;
  const severity = SEVERITY.exec(text);
  // In `main.go:12: INFO started` the position is only part of a log's format, as in Go's standard logger.
  if (!severity && ROUTINE.test(text)) return undefined;

  const message = text.slice(severity?.[0].length);
  // Logs give a file and a line too, but only compilers and linters give a column.
  const implied = HAS_COLUMN.test(position) ? "error" : undefined;
  const rank = CONTEXT.test(text) ? RANK.warning : rankOf(severity?.[1] ?? level ?? shortLevel ?? implied);
  return { ...withBlock(output, index, { rank, message, file }), rule: implied && ruleIn(message) };
};

/** Reads a diagnostic that has its message first and its position below. */
export const readHeadedDiagnostic: ErrorReader = (output, index) => {
  const match = HEADING.exec(output.at(index));
  if (!match) return undefined;
  const positionAt = output.at(index + 1) === "" ? index + 2 : index + 1;
  const place = POSITION_BELOW.exec(output.at(positionAt));
  if (!place) return undefined;

  const end = output.endOfRun(
    positionAt + 1,
    (line, at) => indentOf(line) > 0 || isQuotedSource(output, at) || continuesRustReport(line),
  );
  const label = caretLabel(output, range(positionAt, end));
  return {
    category: "diagnostic",
    rank: rankOf(match[1] ?? match[2] ?? "error"),
    message: [match[3], match[4]].filter(Boolean).join(": "),
    rule: match[2] === undefined ? ruleIn(match[4] ?? "") : undefined,
    details: label ? [label.text] : [],
    subject: fileName(place[1] ?? place[2] ?? ""),
    start: index,
    end,
    evidence: [index, positionAt, ...(label?.evidence ?? [])],
  };
};

/** CMake wraps its message over the indented lines below the position. The first paragraph is the error. */
export const readCMakeDiagnostic: ErrorReader = (output, index) => {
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

/**
 * Whether a line is `file:line: error …`. Such a line is read as a diagnostic even inside an exception's
 * message, so that it is the same error whether a compiler prints it or a loader throws it.
 */
export function isCompilerError(line: string): boolean {
  return LOCATED.exec(line)?.[5]?.startsWith("error") ?? false;
}

export function rankOf(severity: string | undefined): FindingRank {
  if (severity === undefined) return RANK.stated;
  return NOT_AN_ERROR.test(severity) ? RANK.warning : RANK.diagnosed;
}

function ruleIn(message: string): string | undefined {
  return LINT_RULE.exec(message)?.slice(1).find(Boolean);
}

function continuesRustReport(line: string): boolean {
  return line === "..." || line.startsWith("help:") || line.startsWith("note:");
}

/** Completes a diagnostic with the lines below it that belong to it: source, frames and explanations. */
function withBlock(
  output: OutputLines,
  index: number,
  head: { rank: FindingRank; message: string; file: string },
): ErrorFinding {
  const untagged = (at: number) => output.at(at).replace(LOG_LEVEL, "");
  const end = output.endOfRun(index + 1, (line, at) => {
    if (LOCATED.test(line) || LISTED_UNDER_FILE.test(line)) return false;
    if (at > index + 1 && PYTHON_WARNING.test(head.message)) return false;
    if (line === "") return NUMBERED_SOURCE.test(output.at(at + 1)) && CARET.test(output.at(at + 2));
    // A stack trace after a warning belongs to the next failure, and not to the warning.
    if (FRAME.test(line)) return head.rank !== RANK.warning;
    return indentOf(untagged(at)) > 0 || isQuotedSource(output, at) || EXPLANATION.test(line);
  });
  const block = range(index + 1, end);
  const isDetail = (at: number) =>
    !carriesNoMessage(output, at) && ![ADVICE, INCIDENTAL, ROUTINE].some((aside) => aside.test(untagged(at)));
  const more = block.filter(isDetail).slice(0, DETAIL_LINES_MAX);
  // An interpreter such as Lua reports runtime errors in a compiler's form, with the function in a trace
  // below.
  const frames = block.filter((at) => FRAME.test(output.at(at)));
  const place = frames.length > 0 ? distinguishingLocation(output, head.message, frames) : undefined;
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
