// Reads an error's message and innermost frame in a way that does not depend on the test runner, so that one
// bug has one cause key in a test and in a plain run.

import { indentOf } from "../../core/text/text.ts";
import type { ErrorFinding } from "../lines/finding.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { normalise } from "../normalisation/normalise.ts";
import { firstProjectFrame } from "../readers/frames.ts";

/** TAP gives the message in an `error:` field, on the same line or the next. */
const TAP_MESSAGE = /^\s+error: (?:\|-?$|["'](.*)["']$)/;
/** TAP gives the stack in a `stack:` field, which starts right after the finding's block. */
const TAP_STACK = /^\s+stack:/;
/** Go's runner puts the test's file before the message. */
const TEST_FILE = /^\S+\.go: /;
const GIVES_FRAME = /\.[A-Za-z]\w*(?:", line |:)\d/;
/** A frame as Python or pytest prints it. These come innermost last. */
const PYTHON_POSITION = /\.py(?:", line |:)\d/;

/** `shop/cart.py:12: KeyError`, the last line of pytest's long report. */
const CLOSES_LONG_REPORT = /^\S+\.py:\d+: [A-Z]\w+$/;
const DEFINITION = /^ +(?:async )?def (\w+)/;

/** The error's normalised message, without what a test runner adds to it. */
export function messageOf(output: OutputLines, { category, message, start, end }: ErrorFinding): string {
  if (category !== "test") return normalise(message);
  const fieldAt = range(start, end).find((at) => TAP_MESSAGE.test(output.at(at)));
  const field =
    fieldAt === undefined ? undefined : (TAP_MESSAGE.exec(output.at(fieldAt))?.[1] ?? output.at(fieldAt + 1));
  return normalise(field ?? message).replace(TEST_FILE, "");
}

/**
 * The innermost frame in the project's code. The function is given without its class or module, since runners
 * differ in whether they print those.
 */
export function innermostFrame(
  output: OutputLines,
  finding: ErrorFinding,
): { file: string; routine: string } | undefined {
  const isFrame = (at: number): boolean =>
    GIVES_FRAME.test(output.at(at)) && !/^\s*(?:location: |\S+\.go:\d+: |FAIL )/.test(output.at(at));
  const end = TAP_STACK.test(output.at(finding.end))
    ? output.endOfRun(finding.end + 1, (line) => indentOf(line) > indentOf(output.at(finding.end)))
    : finding.end;
  const frames = range(finding.start, end).filter(isFrame);
  const isReversed = frames.some((at) => PYTHON_POSITION.test(output.at(at)));
  const [file, ...names] =
    firstProjectFrame(output, isReversed ? frames.toReversed() : frames)?.name.split(" ") ?? [];
  if (file === undefined) return undefined;
  const defined = definedAbove(output, finding, frames.at(-1) ?? finding.start);
  return { file, routine: defined ?? names[0]?.match(/(?:^|\.)(\w+)$/)?.[1] ?? "" };
}

/** The finding's normalised details, without the source lines that Python quotes below its frames. */
export function reasonsOf(output: OutputLines, { details, start, end }: ErrorFinding): string[] {
  const quoted = range(start, end).flatMap((at) =>
    PYTHON_POSITION.test(output.at(at)) ? output.at(at + 1).trim() : [],
  );
  return details.filter((detail) => !quoted.includes(detail.trim())).map(normalise);
}

/** pytest's long report names no function in its last frame, but quotes that function's `def` above it. */
function definedAbove(output: OutputLines, { start }: ErrorFinding, lastFrame: number): string | undefined {
  if (!CLOSES_LONG_REPORT.test(output.at(lastFrame))) return undefined;
  const definition = output.findBefore(lastFrame, (line) => DEFINITION.test(line), lastFrame - start);
  return DEFINITION.exec(output.at(definition ?? -1))?.[1];
}
