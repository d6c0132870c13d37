// What the exception readers of all languages share: where a message starts, and how far it goes on.

import { indentOf } from "../../core/text/text.ts";
import { DETAIL_LINES_MAX } from "../limits.ts";
import { type FindingRank, RANK } from "../lines/finding.ts";
import { WARNING } from "../lines/line-kinds.ts";
import { isVague, lacksReason } from "../lines/message-wording.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { carriesNoMessage } from "../lines/quoted-source.ts";
import { ADVICE, FRAME, ROUTINE, WRAPPER } from "../lines/shapes.ts";
import { isCompilerError } from "./diagnostics.ts";

/**
 * What a runtime prints before the exception's class, such as `Uncaught ` or `Exception in thread "main" `.
 * It always matches. Its group is set for a root cause, as after `Caused by: `.
 */
export const EXCEPTION_PREFIX =
  /^\s*(?:\| |(Caused by: |\[cause\]: |cause: |---> )|Exception in thread ".*?" |(?:PHP )?(?:Fatal error: +|error: )?Uncaught (?:\(in promise\) )?|Unhandled exception\. )?/;
/**
 * A class whose name ends in Error or Exception: `TypeError: …`, `java.io.IOException`, `Error [ERR_X]: …`.
 */
export const EXCEPTION =
  /^(?:[\w$]+(?:\.|::|\\))*[\w$]*(?:Error|Exception(?:Group)?)(?: \[\w+\]| \(\w+\))?(?::(?: |$)|$)/;
/** `    at main (a.js:1:2)`, as in JavaScript, Java and C#. */
export const CALL_FRAME = /^\s+at \S.*[\d)]/;

export const PYTHON_FRAME = /^\s*File "[^"]+", line \d/;

/** An exception that only reports that a child process failed. */
const CHILD_PROCESS_FAILED = /CalledProcessError|Command failed|exit (?:code|status)/;

/**
 * An exception normally outranks errors in unknown formats. It does not if it only reports a failed child
 * process or says "Failed to compile", because the reason is then in those other lines.
 */
export function rankOfException(message: string): FindingRank {
  return CHILD_PROCESS_FAILED.test(message) || (lacksReason(message) && isVague(message))
    ? RANK.stated
    : RANK.diagnosed;
}

/**
 * The indexes of the further lines of an exception's message. If frames follow, these are all lines up to the
 * frames. Otherwise they are the lines that are indented, or that a colon introduces.
 */
export function continuationLines(output: OutputLines, index: number, message: string): number[] {
  const isText = (line: string) =>
    !startsException(line) &&
    !WARNING.test(line) &&
    !FRAME.test(line) &&
    !WRAPPER.test(line) &&
    !isCompilerError(line);
  const stop = output.findAfter(index, (line) => !isText(line));
  const reachesFrames = stop !== undefined && CALL_FRAME.test(output.at(stop));

  const goesOn = (line: string, at: number) => {
    if (!isText(line) || ROUTINE.test(line)) return false;
    const announced = (at === index + 1 && message.endsWith(":")) || indentOf(output.at(at + 1)) > 0;
    return line !== "" && (announced || indentOf(line) > indentOf(output.at(index)));
  };
  const end = reachesFrames ? stop : output.endOfRun(index + 1, goesOn);
  return range(index + 1, end)
    .filter((at) => !carriesNoMessage(output, at) && !ADVICE.test(output.at(at)))
    .slice(0, DETAIL_LINES_MAX);
}

export function startsException(line: string): boolean {
  return Boolean(EXCEPTION_PREFIX.exec(line)?.[0].trim()) || EXCEPTION.test(line.trimStart());
}
