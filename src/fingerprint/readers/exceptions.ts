// Readers for exceptions and panics with stack traces. Python's tracebacks are read in python.ts.

import { anyOf } from "../../core/text/patterns.ts";
import { indentOf } from "../../core/text/text.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import type { ErrorFinding, ErrorReader } from "../lines/finding.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { carriesNoMessage, isQuotedSource } from "../lines/quoted-source.ts";
import { ADVICE, FRAME, NODE_CRASH_FOOTER, ROUTINE } from "../lines/shapes.ts";
import {
  CALL_FRAME,
  continuationLines,
  EXCEPTION,
  EXCEPTION_PREFIX,
  PYTHON_FRAME,
  rankOfException,
  startsException,
} from "./exception-messages.ts";
import { distinguishingLocation } from "./frames.ts";
import { readTraceback } from "./python.ts";

/** `Name: message` with any class name. It counts as an exception only if frames follow. */
const ANY_CLASS = /^(?:[a-z]\w*\.|[A-Z]|error\b)[\w$.]*(?: \[\w+\])?: \S/;

const UNCAUGHT = /^Exception in thread |^Unhandled exception\. |\bUncaught /;

/** ``a.rb:2:in `total': message (ArgumentError)`` */
const RUBY = /^(?:\S+):\d+:in [`'][^']*': (.+)/;
/** PHP ends the message with the file, and gives the function only in the first frame. */
const ENDS_IN_PHP_FILE = /\.php:\d+$/;
const GO_PANIC = /^(?:panic|fatal error): (.+?)(?: \[recovered.*\])?$/;
const GO_FRAME = /^(?:$|\s|\[signal |goroutine |created by |[\w./*()-]+\(.*\)$)/;
/**
 * `thread 'main' panicked at src/a.rs:3:7:`. Older versions quote the message here, and newer ones print it
 * below.
 */
const RUST_PANIC = /^thread '.*'(?: \(\d+\))? panicked at (?:'(.*)', )?\S+$/;

/**
 * A field of a printed error object that may say what the message does not: a code, a status or a string.
 * Other numbers vary by run, a string of several lines is a whole file, and deeply nested fields belong to a
 * connection or the like.
 */
const USEFUL_FIELD = /^\s+(?:code|status(?:Code)?): \d|^ {2,8}\w+: (?:[[{] [^'"`]{0,200})?['"`](?!.*\\n)/;
/** A message with a quoted name or a code such as ENOENT, which needs no fields to identify it. */
const NAMES_ITS_CAUSE = /['`]|\bE[A-Z_]{4,}\b/;
/** Unindented lines that still belong to Node's report: the require stack, a closing bracket, `Emitted …`. */
const NODE_TRAILER = anyOf([/^- \S+$/, /^\s*[}\]],?$/, /^Emitted 'error' event/]);

/** `SomeError: message` with the frames below, as in JavaScript, Java, C# and PHP. */
const readException: ErrorReader = (output, index) => {
  const line = output.at(index);
  const lead = EXCEPTION_PREFIX.exec(line);
  const message = line.slice(lead?.[0].length);
  const hasFrames = CALL_FRAME.test(output.at(index + 1));
  if (!EXCEPTION.test(message) && !(hasFrames && ANY_CLASS.test(message))) return undefined;

  const finding = readExceptionBlock(output, index, message);
  // Many programs start any message with "Error: ", so that is an exception only if it has frames.
  const isBareError = message.startsWith("Error:") || message === "Error";
  if (isBareError && !range(index, finding.end).some((at) => FRAME.test(output.at(at)))) return undefined;
  const isUncaught =
    output.hasBefore(index + 1, UNCAUGHT) || output.hasBefore(output.lines.length, NODE_CRASH_FOOTER);
  // The excerpt must keep Node's footer, or the exception would be read from it as one that was caught.
  const footer = range(finding.end, finding.end + 2).filter((at) => NODE_CRASH_FOOTER.test(output.at(at)));
  const evidence = [...finding.evidence, ...footer];
  return { ...finding, evidence, isCause: lead?.[1] !== undefined, isUncaught };
};

const readRubyException: ErrorReader = (output, index) => {
  const message = RUBY.exec(output.at(index))?.[1];
  return message === undefined ? undefined : readExceptionBlock(output, index, message);
};

const readGoPanic: ErrorReader = (output, index) => {
  const message = GO_PANIC.exec(output.at(index))?.[1];
  if (message === undefined) return undefined;
  const end = output.endOfRun(index + 1, (line) => GO_FRAME.test(line));
  return toFinding(output, { message, start: index, end, more: [] });
};

const readRustPanic: ErrorReader = (output, index) => {
  const match = RUST_PANIC.exec(output.at(index));
  if (!match) return undefined;
  const messageAt = match[1] === undefined ? index + 1 : index;
  const message = match[1] ?? output.at(messageAt);
  const end = output.endOfRun(
    messageAt + 1,
    (line) => indentOf(line) > 0 || FRAME.test(line) || ADVICE.test(line),
  );
  // The two lines below a failed `assert_eq!` are its left and right values.
  const values = range(messageAt + 1, Math.min(end, messageAt + 3));
  const more = values.filter(
    (at) => !carriesNoMessage(output, at) && !ADVICE.test(output.at(at)) && !ROUTINE.test(output.at(at)),
  );
  const finding = toFinding(output, { message, start: index, end, more });
  return { ...finding, evidence: [...finding.evidence, messageAt] };
};

/** The most general reader comes last. */
export const EXCEPTION_READERS = [
  readTraceback,
  readRubyException,
  readGoPanic,
  readRustPanic,
  readException,
];

/**
 * Reads the rest of the exception that starts at `index`: further lines of its message, frames and fields.
 */
function readExceptionBlock(output: OutputLines, index: number, message: string): ErrorFinding {
  const more = continuationLines(output, index, message);
  const belongs = (line: string, at: number) => {
    if (startsException(line)) return false;
    if (isQuotedSource(output, line === "" ? at + 1 : at)) return true;
    if (line === "") return FRAME.test(output.at(at + 1)) && !PYTHON_FRAME.test(output.at(at + 2));
    return indentOf(line) > indentOf(output.at(index)) || FRAME.test(line) || NODE_TRAILER.test(line);
  };
  const end = output.endOfRun((more.at(-1) ?? index) + 1, belongs);
  const fields = range(index + 1, end).filter((at) => USEFUL_FIELD.test(output.at(at)) && !more.includes(at));
  const keptFields = NAMES_ITS_CAUSE.test(message) ? [] : fields.slice(0, DETAIL_LINES_MAX);
  return toFinding(output, { message, start: index, end, more: [...more, ...keptFields] });
}

/** Builds the finding, with the exception's location if the message needs one. */
function toFinding(
  output: OutputLines,
  block: { message: string; start: number; end: number; more: number[] },
): ErrorFinding {
  const { message, start, end, more } = block;
  const frames = range(start, end).filter((at) => at === start || FRAME.test(output.at(at)));
  const hasOnlyFile = frames.length > 1 && ENDS_IN_PHP_FILE.test(message);
  const location = distinguishingLocation(output, message, hasOnlyFile ? frames.slice(1) : frames);
  const firstFrame = frames.slice(1, 2);
  return {
    category: "exception",
    rank: rankOfException(message),
    message,
    details: output.textOf(more),
    subject: location?.name,
    isUncaught: true,
    start,
    end,
    evidence: [start, ...more, ...firstFrame, ...(location?.evidence ?? [])],
  };
}
