import { indentOf } from "../../core/text/text.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import { type ErrorReader, lineFinding, RANK } from "../lines/finding.ts";
import { isRoutineOrEcho, WARNING } from "../lines/line-kinds.ts";
import { namesSomething } from "../lines/message-wording.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { isQuotedSource, markedSource } from "../lines/quoted-source.ts";
import { CUT, WRAPPER } from "../lines/shapes.ts";
import { continuationLines, PYTHON_FRAME, rankOfException } from "./exception-messages.ts";
import { distinguishingLocation } from "./frames.ts";

/** The sentence between two chained tracebacks. The one above it is the root cause. */
const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above)/;
/** An exception whose class has a module before it: `yaml.scanner.ScannerError: …`. */
const LIBRARY_EXCEPTION = /^\w+\.[\w.]+: /;

/** Reads a Python traceback, which has the frames first, innermost last, and the exception below them. */
export const readTraceback: ErrorReader = (output, index) => {
  if (!PYTHON_FRAME.test(output.at(index))) return undefined;
  const depth = indentOf(output.at(index));
  if (depth === 0) return undefined;
  let last = index;
  while (indentOf(output.at(last)) >= depth) last++;
  const frames = range(index, last).filter((at) => PYTHON_FRAME.test(output.at(at)));
  const innermost = frames.at(-1) ?? index;
  const message = output.at(last).trim();
  if (message === "" || CUT.test(message)) {
    // The exception's line was cut off, so the last frame stands in for it. Its rank is the lowest, so that
    // the rest of the traceback wins if it follows the cut.
    const frame = lineFinding("exception", RANK.lastLines, output.at(innermost).trim(), innermost);
    return { ...frame, start: index, end: last };
  }

  const location = distinguishingLocation(output, message, frames.toReversed());
  const statement =
    location && !PYTHON_FRAME.test(output.at(location.index + 1)) && location.index + 1 < last
      ? [location.index + 1]
      : [];
  const continued = continuationLines(output, last, message);
  const more = continued.length > 0 ? continued : libraryDetails(output, last, message);
  const afterMessage = (more.at(-1) ?? last) + 1;
  const end = output.endOfRun(afterMessage, (line, at) => line !== "" && isQuotedSource(output, at));
  const quoted = range(last + 1, end).flatMap((at) => markedSource(output, [at]) ?? []);
  return {
    category: "exception",
    rank: rankOfException(message),
    message,
    details: [...output.textOf([...statement, ...more]), ...quoted.map(({ text }) => text)],
    subject: location?.name,
    isCause: PYTHON_CHAIN.test(output.at(end + 1)),
    isUncaught: indentOf(output.at(last)) === 0,
    start: index,
    end: PYTHON_CHAIN.test(output.at(end + 1)) ? end + 2 : end,
    evidence: [
      location?.index ?? innermost,
      ...statement,
      last,
      ...more,
      ...quoted.flatMap(({ evidence }) => evidence),
    ],
  };
};

/**
 * A library's exception that names nothing often has its details on the next, unindented lines. After other
 * exceptions such lines are more likely the program's stdout, which Python flushes last into a pipe.
 */
function libraryDetails(output: OutputLines, index: number, message: string): number[] {
  if (!LIBRARY_EXCEPTION.test(message) || namesSomething(message.replace(LIBRARY_EXCEPTION, ""))) return [];
  const isDetail = (line: string) =>
    namesSomething(line) && !isRoutineOrEcho(line) && !WRAPPER.test(line) && !WARNING.test(line);
  return range(index + 1, output.endOfRun(index + 1, isDetail)).slice(0, DETAIL_LINES_MAX);
}
