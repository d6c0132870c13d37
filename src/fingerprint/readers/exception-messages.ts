import { DETAIL_LINES_MAX } from "../limits.ts";
import { RANK, type Rank } from "../lines/finding.ts";
import { WARNS } from "../lines/line-kinds.ts";
import { isVague, lacksReason } from "../lines/message-wording.ts";
import { indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { isScenery } from "../lines/quoted-source.ts";
import { ADVICE, FRAME, ROUTINE, WRAPPER } from "../lines/shapes.ts";
import { isCompilerError } from "./diagnostics.ts";

/** What a runtime prints before the exception itself. */
export const LEAD_IN =
  /^\s*(?:\| |(Caused by: |\[cause\]: |cause: |---> )|Exception in thread ".*?" |(?:PHP )?(?:Fatal error: +|error: )?Uncaught (?:\(in promise\) )?|Unhandled exception\. )?/;
export const EXCEPTION =
  /^(?:[\w$]+(?:\.|::|\\))*[\w$]*(?:Error|Exception(?:Group)?)(?: \[\w+\]| \(\w+\))?(?::(?: |$)|$)/;
export const CALL_FRAME = /^\s+at \S.*[\d)]/;

export const PYTHON_FRAME = /^\s*File "[^"]+", line \d/;

/** These only pass on that a child process failed. What the child said counts as much. */
const RELAY = /CalledProcessError|Command failed|exit (?:code|status)/;

/** "Failed to compile" has its reason in other lines too. */
export function rankOfException(message: string): Rank {
  return RELAY.test(message) || (lacksReason(message) && isVague(message)) ? RANK.stated : RANK.diagnosed;
}

/** The further lines of a message: all up to its frames, or else those that are indented or announced. */
export function continuation(output: OutputLines, index: number, message: string): number[] {
  const isText = (line: string) =>
    !startsException(line) &&
    !WARNS.test(line) &&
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
    .filter((at) => !isScenery(output, at) && !ADVICE.test(output.at(at)))
    .slice(0, DETAIL_LINES_MAX);
}

export function startsException(line: string): boolean {
  return Boolean(LEAD_IN.exec(line)?.[0].trim()) || EXCEPTION.test(line.trimStart());
}
