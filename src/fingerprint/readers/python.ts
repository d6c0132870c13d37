import { DETAIL_LINES_MAX } from "../limits.ts";
import { lineFinding, RANK, type Reader } from "../lines/finding.ts";
import { isBanner, WARNS } from "../lines/line-kinds.ts";
import { namesSomething } from "../lines/message-wording.ts";
import { indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { isSource, markedSource } from "../lines/quoted-source.ts";
import { CUT, WRAPPER } from "../lines/shapes.ts";
import { continuation, PYTHON_FRAME, rankOfException } from "./exception-messages.ts";
import { placeOf } from "./frames.ts";

const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above)/;
const OF_A_LIBRARY = /^\w+\.[\w.]+: /;

/** Python prints the frames first, innermost last, and the exception below them. */
export const readTraceback: Reader = (output, index) => {
  if (!PYTHON_FRAME.test(output.at(index))) return undefined;
  const depth = indentOf(output.at(index));
  if (depth === 0) return undefined;
  let last = index;
  while (indentOf(output.at(last)) >= depth) last++;
  const frames = range(index, last).filter((at) => PYTHON_FRAME.test(output.at(at)));
  const innermost = frames.at(-1) ?? index;
  const message = output.at(last).trim();
  if (message === "" || CUT.test(message)) {
    // The exception was cut off. Unless the traceback goes on below, its last frame is all there is.
    const frame = lineFinding("exception", RANK.lastWords, output.at(innermost).trim(), innermost);
    return { ...frame, start: index, end: last };
  }

  const place = placeOf(output, message, frames.toReversed());
  const statement =
    place && !PYTHON_FRAME.test(output.at(place.index + 1)) && place.index + 1 < last
      ? [place.index + 1]
      : [];
  const continued = continuation(output, last, message);
  const more = continued.length > 0 ? continued : libraryAccount(output, last, message);
  const afterMessage = (more.at(-1) ?? last) + 1;
  const end = output.endOfRun(afterMessage, (line, at) => line !== "" && isSource(output, at));
  const quoted = range(last + 1, end).flatMap((at) => markedSource(output, [at]) ?? []);
  return {
    category: "exception",
    rank: rankOfException(message),
    message,
    details: [...output.textOf([...statement, ...more]), ...quoted.map(({ text }) => text)],
    subject: place?.name,
    isCause: PYTHON_CHAIN.test(output.at(end + 1)),
    isUncaught: indentOf(output.at(last)) === 0,
    start: index,
    end: PYTHON_CHAIN.test(output.at(end + 1)) ? end + 2 : end,
    evidence: [
      place?.index ?? innermost,
      ...statement,
      last,
      ...more,
      ...quoted.flatMap(({ evidence }) => evidence),
    ],
  };
};

/**
 * Libraries often give the particulars on the next lines. After other exceptions those lines are more
 * likely Python's standard output, which a pipe delivers last.
 */
function libraryAccount(output: OutputLines, index: number, message: string): number[] {
  if (!OF_A_LIBRARY.test(message) || namesSomething(message.replace(OF_A_LIBRARY, ""))) return [];
  const isParticular = (line: string) =>
    namesSomething(line) && !isBanner(line) && !WRAPPER.test(line) && !WARNS.test(line);
  return range(index + 1, output.endOfRun(index + 1, isParticular)).slice(0, DETAIL_LINES_MAX);
}
