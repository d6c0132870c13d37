// Decides whether the tests in a command line passed. The line's exit code says so only if it is theirs,
// which it is not in `npm test | tail`, or when `npm test && git push` fails.

import { roleOf } from "../../fingerprint/classification/programs.ts";
import { endingIn, IN_BACKGROUND, type ShellStep } from "../../fingerprint/classification/shell.ts";
import { isTestRun } from "../../fingerprint/classification/test-commands.ts";
import type { CommandResult } from "../../fingerprint/types.ts";

/** The words by which the shell takes a command's exit code for itself. */
const KEEPS_EXIT_CODE = new Set(["!", "if", "then", "else", "elif", "do", "while", "until"]);

/** Returns null if neither the exit code nor the output shows the result. */
export async function testsPassed(steps: ShellStep[], result: CommandResult): Promise<boolean | null> {
  return byExitCode(steps, result) ?? (await import("./output.ts")).byOutput(steps, result.output);
}

function byExitCode(
  steps: ShellStep[],
  { command = "", exitCode, hidesExit }: CommandResult,
): boolean | null {
  const first = steps.findIndex(isTestRun);
  const fromTests = steps.slice(first);
  const isPassedOn =
    !hidesExit &&
    !IN_BACKGROUND.test(command) &&
    steps[first - 1]?.operator !== "||" &&
    endingIn(fromTests, "&&").every(
      ({ operator, words: [word = ""] }) => operator === "&&" && !KEEPS_EXIT_CODE.has(word),
    );
  if (!isPassedOn) return null;
  if (exitCode === 0) return true;
  // Any step of a chain of `&&` may be the one that failed.
  const chain = steps.slice(steps.findLastIndex(({ operator }) => operator === ";") + 1);
  return chain.every((step) => isTestRun(step) || roleOf(step) === "arranges") ? false : null;
}
