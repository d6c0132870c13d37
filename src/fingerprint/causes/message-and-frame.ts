// What was thrown and where, whichever runner has reported it.

import type { Finding } from "../lines/finding.ts";
import { indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { normalise } from "../normalisation/normalise.ts";
import { ownPlace } from "../readers/frames.ts";

/** TAP has the message in a field, on its line or the next. */
const TAP_MESSAGE = /^\s+error: (?:\|-?$|["'](.*)["']$)/;
/** Its stack is a field too, and no part of the report. */
const TAP_STACK = /^\s+stack:/;
/** Go's runner puts the test's file before the message. */
const TEST_FILE = /^\S+\.go: /;
const GIVES_FRAME = /\.[A-Za-z]\w*(?:", line |:)\d/;
/** Python's frames, as the interpreter and pytest print them, come innermost last. */
const OUTERMOST_FIRST = /\.py(?:", line |:)\d/;

const CLOSES_LONG_REPORT = /^\S+\.py:\d+: [A-Z]\w+$/;
const DEFINITION = /^ +(?:async )?def (\w+)/;

export function messageOf(output: OutputLines, { category, message, start, end }: Finding): string {
  if (category !== "test") return normalise(message);
  const fieldAt = range(start, end).find((at) => TAP_MESSAGE.test(output.at(at)));
  const field =
    fieldAt === undefined ? undefined : (TAP_MESSAGE.exec(output.at(fieldAt))?.[1] ?? output.at(fieldAt + 1));
  return normalise(field ?? message).replace(TEST_FILE, "");
}

/** The innermost frame in the project's code: its file, and its function as far as all runners agree on that. */
export function innermostFrame(
  output: OutputLines,
  finding: Finding,
): { file: string; routine: string } | undefined {
  const isFrame = (at: number): boolean =>
    GIVES_FRAME.test(output.at(at)) && !/^\s*(?:location: |\S+\.go:\d+: |FAIL )/.test(output.at(at));
  const end = TAP_STACK.test(output.at(finding.end))
    ? output.endOfRun(finding.end + 1, (line) => indentOf(line) > indentOf(output.at(finding.end)))
    : finding.end;
  const frames = range(finding.start, end).filter(isFrame);
  const isReversed = frames.some((at) => OUTERMOST_FIRST.test(output.at(at)));
  const [file, ...names] = ownPlace(output, isReversed ? frames.toReversed() : frames)?.name.split(" ") ?? [];
  if (file === undefined) return undefined;
  const defined = definedAbove(output, finding, frames.at(-1) ?? finding.start);
  return { file, routine: defined ?? names[0]?.match(/(?:^|\.)(\w+)$/)?.[1] ?? "" };
}

/** What follows the message, without the line of source that Python quotes below a frame. */
export function reasonsOf(output: OutputLines, { details, start, end }: Finding): string[] {
  const quoted = range(start, end).flatMap((at) =>
    OUTERMOST_FIRST.test(output.at(at)) ? output.at(at + 1).trim() : [],
  );
  return details.filter((detail) => !quoted.includes(detail.trim())).map(normalise);
}

/** pytest's long report quotes the innermost function, and closes with its file and the type of the error. */
function definedAbove(output: OutputLines, { start }: Finding, lastFrame: number): string | undefined {
  if (!CLOSES_LONG_REPORT.test(output.at(lastFrame))) return undefined;
  const definition = output.findBefore(lastFrame, (line) => DEFINITION.test(line), lastFrame - start);
  return DEFINITION.exec(output.at(definition ?? -1))?.[1];
}
