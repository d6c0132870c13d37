import { anyOf } from "../../core/text/patterns.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import type { Finding, Reader } from "../lines/finding.ts";
import { indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { isScenery, isSource } from "../lines/quoted-source.ts";
import { ADVICE, DIED, FRAME, ROUTINE } from "../lines/shapes.ts";
import {
  CALL_FRAME,
  continuation,
  EXCEPTION,
  LEAD_IN,
  PYTHON_FRAME,
  rankOfException,
  startsException,
} from "./exception-messages.ts";
import { placeOf } from "./frames.ts";
import { readTraceback } from "./python.ts";

/** Any class will do when frames follow. */
const THROWN = /^(?:[a-z]\w*\.|[A-Z]|error\b)[\w$.]*(?: \[\w+\])?: \S/;

const UNCAUGHT = /^Exception in thread |^Unhandled exception\. |\bUncaught /;

const RUBY = /^(?:\S+):\d+:in [`'][^']*': (.+)/;
/** PHP's message has the file, and its first frame the function. */
const ENDS_IN_PHP_FILE = /\.php:\d+$/;
const GO_PANIC = /^(?:panic|fatal error): (.+?)(?: \[recovered.*\])?$/;
const GO_FRAME = /^(?:$|\s|\[signal |goroutine |created by |[\w./*()-]+\(.*\)$)/;
const RUST_PANIC = /^thread '.*'(?: \(\d+\))? panicked at (?:'(.*)', )?\S+$/;

/**
 * Fields of an error object say what the message may not. Other numbers than codes vary from run to run, a
 * value of several lines is a whole file, and what is nested deeper belongs to a connection or the like.
 */
const TELLING_FIELD = /^\s+(?:code|status(?:Code)?): \d|^ {2,8}\w+: (?:[[{] [^'"`]{0,200})?['"`](?!.*\\n)/;
const NAMES_ITS_CAUSE = /['`]|\bE[A-Z_]{4,}\b/;
const LOADED_BY = anyOf([/^- \S+$/, /^\s*[}\]],?$/, /^Emitted 'error' event/]);

/** `SomeError: message` with the frames below, as in JavaScript, Java, C# and PHP. */
const readException: Reader = (output, index) => {
  const line = output.at(index);
  const lead = LEAD_IN.exec(line);
  const message = line.slice(lead?.[0].length);
  const hasFrames = CALL_FRAME.test(output.at(index + 1));
  if (!EXCEPTION.test(message) && !(hasFrames && THROWN.test(message))) return undefined;

  const finding = describe(output, index, message);
  // Without frames, "Error: …" is how half of all programs start any complaint.
  const isPlain = message.startsWith("Error:") || message === "Error";
  if (isPlain && !range(index, finding.end).some((at) => FRAME.test(output.at(at)))) return undefined;
  const isUncaught = output.hasBefore(index + 1, UNCAUGHT) || output.hasBefore(output.lines.length, DIED);
  // Without the runtime's last word, the excerpt would read as a report of something caught.
  const lastWord = range(finding.end, finding.end + 2).filter((at) => DIED.test(output.at(at)));
  const evidence = [...finding.evidence, ...lastWord];
  return { ...finding, evidence, isCause: lead?.[1] !== undefined, isUncaught };
};

const readRubyException: Reader = (output, index) => {
  const message = RUBY.exec(output.at(index))?.[1];
  return message === undefined ? undefined : describe(output, index, message);
};

const readGoPanic: Reader = (output, index) => {
  const message = GO_PANIC.exec(output.at(index))?.[1];
  if (message === undefined) return undefined;
  const end = output.endOfRun(index + 1, (line) => GO_FRAME.test(line));
  return located(output, { message, start: index, end, more: [] });
};

const readRustPanic: Reader = (output, index) => {
  const match = RUST_PANIC.exec(output.at(index));
  if (!match) return undefined;
  const messageAt = match[1] === undefined ? index + 1 : index;
  const message = match[1] ?? output.at(messageAt);
  const end = output.endOfRun(
    messageAt + 1,
    (line) => indentOf(line) > 0 || FRAME.test(line) || ADVICE.test(line),
  );
  // Below a failed assertion stand its left and right values.
  const values = range(messageAt + 1, Math.min(end, messageAt + 3));
  const more = values.filter(
    (at) => !isScenery(output, at) && !ADVICE.test(output.at(at)) && !ROUTINE.test(output.at(at)),
  );
  const finding = located(output, { message, start: index, end, more });
  return { ...finding, evidence: [...finding.evidence, messageAt] };
};

export const EXCEPTION_READERS = [
  readTraceback,
  readRubyException,
  readGoPanic,
  readRustPanic,
  readException,
];

function describe(output: OutputLines, index: number, message: string): Finding {
  const more = continuation(output, index, message);
  const belongs = (line: string, at: number) => {
    if (startsException(line)) return false;
    if (isSource(output, line === "" ? at + 1 : at)) return true;
    if (line === "") return FRAME.test(output.at(at + 1)) && !PYTHON_FRAME.test(output.at(at + 2));
    return indentOf(line) > indentOf(output.at(index)) || FRAME.test(line) || LOADED_BY.test(line);
  };
  const end = output.endOfRun((more.at(-1) ?? index) + 1, belongs);
  const fields = range(index + 1, end).filter(
    (at) => TELLING_FIELD.test(output.at(at)) && !more.includes(at),
  );
  const telling = NAMES_ITS_CAUSE.test(message) ? [] : fields.slice(0, DETAIL_LINES_MAX);
  return located(output, { message, start: index, end, more: [...more, ...telling] });
}

function located(
  output: OutputLines,
  block: { message: string; start: number; end: number; more: number[] },
): Finding {
  const { message, start, end, more } = block;
  const frames = range(start, end).filter((at) => at === start || FRAME.test(output.at(at)));
  const hasOnlyFile = frames.length > 1 && ENDS_IN_PHP_FILE.test(message);
  const place = placeOf(output, message, hasOnlyFile ? frames.slice(1) : frames);
  const firstFrame = frames.slice(1, 2);
  return {
    category: "exception",
    rank: rankOfException(message),
    message,
    details: output.textOf(more),
    subject: place?.name,
    isUncaught: true,
    start,
    end,
    evidence: [start, ...more, ...firstFrame, ...(place?.evidence ?? [])],
  };
}
