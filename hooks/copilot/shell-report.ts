// Reads what Copilot CLI's `bash` tool tells the model: the command's output, and then a line in angle
// brackets that says whether the command has ended.
import type { ShellOutput } from "../event.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";

const EXIT_LINE = /\n?<shellId: \S+ completed with exit code (\d+)>$/;
/** As in `<command started in background with shellId: 3>` or `<command with shellId: 3 is still…>`. */
const RUNNING_LINE = /<command (?:started in [a-z ]+ )?with shellId: ([^\s>]+)[^\n]*>$/;
const SAVED_OUTPUT = /^Output too large to read at once .*? Saved to: (.*-copilot-tool-output-.*)\n/;

/** Undefined unless the command has ended. */
export function resultOf(report: string): ShellOutput | undefined {
  const exit = EXIT_LINE.exec(report);
  return exit ? { output: report.slice(0, exit.index), exitCode: Number(exit[1]) } : undefined;
}

/**
 * Like `resultOf`, but with all of a long output. The report has only its first 500 characters, and names a
 * file with the rest, which lasts until the session ends.
 */
export function wholeResultOf(report: string): ShellOutput | undefined {
  const result = resultOf(report);
  const saved = result && readFileEnd(SAVED_OUTPUT.exec(report)?.[1], SAVED_OUTPUT_BYTES_MAX);
  return result && { ...result, output: saved ?? result.output };
}

/** The id of the shell in which the command runs on, if it was started in the background or moved there. */
export function runningShellOf(report: string): string | undefined {
  return RUNNING_LINE.exec(report)?.[1];
}
