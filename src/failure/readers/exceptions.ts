import { type Finding, lineFinding, RANK, type Reader } from "../extraction/finding.ts";
import { anyOf, indentOf, type Page, range } from "../extraction/page.ts";
import { ADVICE, CARET, CUT, FRAME, isScenery, ROUTINE, WRAPPER } from "../extraction/shapes.ts";
import { saysLittle } from "../extraction/vocabulary.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import { needsPlace, ownPlace } from "./frames.ts";

/** What a runtime prints before the exception itself. */
const LEAD_IN =
  /^\s*(?:\| |(Caused by: |\[cause\]: |cause: |---> )|Exception in thread ".*?" |(?:PHP )?(?:Fatal error: +|error: )?Uncaught (?:\(in promise\) )?|Unhandled exception\. )?/;
const EXCEPTION =
  /^(?:[\w$]+(?:\.|::|\\))*[\w$]*(?:Error|Exception(?:Group)?)(?: \[\w+\]| \(\w+\))?(?::(?: |$)|$)/;
/** Any class will do when frames follow. */
const THROWN = /^[A-Za-z][\w$.]*(?: \[\w+\])?: \S/;
const CALL_FRAME = /^\s+at \S.*[\d)]/;

const PYTHON_FRAME = /^\s*File "[^"]+", line \d/;
const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above)/;
const RUBY = /^(?:\S+):\d+:in [`'][^']*': (.+)/;
const GO_PANIC = /^(?:panic|fatal error): (.+?)(?: \[recovered.*\])?$/;
const GO_FRAME = /^(?:$|\s|\[signal |goroutine |created by |[\w./*()-]+\(.*\)$)/;
const RUST_PANIC = /^thread '.*'(?: \(\d+\))? panicked at (?:'(.*)', )?\S+$/;

/** These only pass on that a child process failed. What the child said counts as much. */
const RELAY = /CalledProcessError|Command failed|exit (?:code|status)/;
/** Fields of an error object that say what the message may not. */
const TELLING_FIELD = /^\s+(?:code|input|status(?:Code)?|constraint|detail): /;
const NAMES_ITS_CAUSE = /'|\bE[A-Z_]{4,}\b/;
const LOADED_BY = anyOf([/^- \S+$/, /^\s*[}\]],?$/, /^Emitted 'error' event/]);

/** `SomeError: message` with the frames below, as in JavaScript, Java, C# and PHP. */
const readException: Reader = (page, index) => {
  const line = page.at(index);
  const lead = LEAD_IN.exec(line);
  const message = line.slice(lead?.[0].length);
  const hasFrames = CALL_FRAME.test(page.at(index + 1));
  if (!EXCEPTION.test(message) && !(hasFrames && THROWN.test(message))) return undefined;

  const finding = describe(page, index, message);
  // Without frames, "Error: …" is how half of all programs start any complaint.
  const isPlain = message.startsWith("Error:") || message === "Error";
  if (isPlain && !range(index, finding.end).some((at) => FRAME.test(page.at(at)))) return undefined;
  return { ...finding, isCause: lead?.[1] !== undefined };
};

/** Python prints the frames first, innermost last, and the exception below them. */
const readTraceback: Reader = (page, index) => {
  if (!PYTHON_FRAME.test(page.at(index))) return undefined;
  const depth = indentOf(page.at(index));
  if (depth === 0) return undefined;
  let last = index;
  while (indentOf(page.at(last)) >= depth) last++;
  const frames = range(index, last).filter((at) => PYTHON_FRAME.test(page.at(at)));
  const innermost = frames.at(-1) ?? index;
  const message = page.at(last).trim();
  if (message === "" || CUT.test(message)) {
    // The exception was cut off. Unless the traceback goes on below, its last frame is all there is.
    const frame = lineFinding("exception", RANK.lastWords, page.at(innermost).trim(), innermost);
    return { ...frame, start: index, end: last };
  }

  const place = needsPlace(message) ? ownPlace(page, frames.toReversed()) : undefined;
  const statement =
    place && !PYTHON_FRAME.test(page.at(place.index + 1)) && place.index + 1 < last ? [place.index + 1] : [];
  const more = continuation(page, last, message);
  const end = (more.at(-1) ?? last) + 1;
  return {
    category: "exception",
    rank: RELAY.test(message) ? RANK.stated : RANK.diagnosed,
    message,
    details: page.textOf([...statement, ...more]),
    subject: place?.name,
    isCause: PYTHON_CHAIN.test(page.at(end + 1)),
    start: index,
    end: PYTHON_CHAIN.test(page.at(end + 1)) ? end + 2 : end,
    evidence: [place?.index ?? innermost, ...statement, last, ...more],
  };
};

const readRubyException: Reader = (page, index) => {
  const message = RUBY.exec(page.at(index))?.[1];
  return message === undefined ? undefined : describe(page, index, message);
};

const readGoPanic: Reader = (page, index) => {
  const message = GO_PANIC.exec(page.at(index))?.[1];
  if (message === undefined) return undefined;
  const end = page.endOfRun(index + 1, (line) => GO_FRAME.test(line));
  return located(page, { message, start: index, end, more: [] });
};

const readRustPanic: Reader = (page, index) => {
  const match = RUST_PANIC.exec(page.at(index));
  if (!match) return undefined;
  const messageAt = match[1] === undefined ? index + 1 : index;
  const message = match[1] ?? page.at(messageAt);
  const end = page.endOfRun(
    messageAt + 1,
    (line) => indentOf(line) > 0 || FRAME.test(line) || ADVICE.test(line),
  );
  const more = range(messageAt + 1, end).filter((at) => !isScenery(page, at) && !ADVICE.test(page.at(at)));
  const finding = located(page, {
    message,
    start: index,
    end,
    more: more.filter((at) => at <= messageAt + 2),
  });
  return { ...finding, evidence: [...finding.evidence, messageAt] };
};

export const EXCEPTION_READERS = [
  readTraceback,
  readRubyException,
  readGoPanic,
  readRustPanic,
  readException,
];

function describe(page: Page, index: number, message: string): Finding {
  const more = continuation(page, index, message);
  const belongs = (line: string, at: number) => {
    if (LEAD_IN.exec(line)?.[0].trim() || EXCEPTION.test(line.trimStart())) return false;
    if (line === "") return FRAME.test(page.at(at + 1)) && !PYTHON_FRAME.test(page.at(at + 2));
    return indentOf(line) > indentOf(page.at(index)) || FRAME.test(line) || LOADED_BY.test(line);
  };
  const end = page.endOfRun((more.at(-1) ?? index) + 1, belongs);
  const fields = range(index + 1, end).filter((at) => TELLING_FIELD.test(page.at(at)) && !more.includes(at));
  const telling = NAMES_ITS_CAUSE.test(message) ? [] : fields.slice(0, DETAIL_LINES_MAX);
  return located(page, { message, start: index, end, more: [...more, ...telling] });
}

function located(
  page: Page,
  block: { message: string; start: number; end: number; more: number[] },
): Finding {
  const { message, start, end, more } = block;
  const frames = range(start, end).filter((at) => at === start || FRAME.test(page.at(at)));
  // Node puts the place of a syntax error above it, with the source and a caret.
  const caret = message.startsWith("SyntaxError")
    ? page.findBefore(start, (line) => CARET.test(line), 2)
    : undefined;
  const above = caret === undefined ? [] : range(Math.max(0, caret - 2), caret + 1);
  const place =
    needsPlace(message) || saysLittle(message) ? ownPlace(page, [...above, ...frames]) : undefined;
  const firstFrame = frames.slice(1, 2);
  return {
    category: "exception",
    rank: RELAY.test(message) ? RANK.stated : RANK.diagnosed,
    message,
    details: page.textOf([...above.slice(1, 2), ...more]),
    subject: place?.name,
    start,
    end,
    evidence: [...above, start, ...more, ...firstFrame, ...(place ? [place.index] : [])],
  };
}

/** The further lines of a message: all up to its frames, or else those that are indented or announced. */
function continuation(page: Page, index: number, message: string): number[] {
  const isText = (line: string) =>
    !FRAME.test(line) && !EXCEPTION.test(line.trimStart()) && !WRAPPER.test(line);
  const ahead = range(index + 1, Math.min(page.lines.length, index + 2 + 2 * DETAIL_LINES_MAX));
  const stop = ahead.find((at) => !isText(page.at(at)));
  const reachesFrames = stop !== undefined && CALL_FRAME.test(page.at(stop));

  const goesOn = (line: string, at: number) => {
    if (!isText(line) || ROUTINE.test(line)) return false;
    const announced = at === index + 1 && (message.endsWith(":") || indentOf(page.at(at + 1)) > 0);
    return line !== "" && (announced || indentOf(line) > indentOf(page.at(index)));
  };
  const end = reachesFrames ? stop : page.endOfRun(index + 1, goesOn);
  return range(index + 1, end)
    .filter((at) => !isScenery(page, at) && !ADVICE.test(page.at(at)))
    .slice(0, DETAIL_LINES_MAX);
}
