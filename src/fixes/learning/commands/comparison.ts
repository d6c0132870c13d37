// The pair of commands from which a command fix is derived, and helpers that list how their words differ.

import type { Failure } from "../../../fingerprint/types.ts";
import type { CommandDifference } from "../../../knowledge/model/change.ts";
import { isNeverKept } from "../unsafe.ts";
import { CHOOSES_PACKAGE, type CommandWords, doesWork, hasWord, isFlag } from "./command-words.ts";
import { SELECTS_BY_NAME } from "./passing-tests.ts";
import { MESSAGE_FLAG, PRESENTATION } from "./shell-line.ts";

/**
 * A command that failed, and a later one that got past its error. `failedIn` and `workedIn` are their
 * folders, relative to the worktree.
 */
export interface CommandComparison {
  failure: Failure;
  failed: CommandWords;
  failedIn: string;
  worked: CommandWords;
  workedIn: string;
  /** True if the agent ran no other command that does work between the two. */
  isNext: boolean;
}

/** The words in which the working command differs from the failed one. */
export interface ChangedWords extends Pick<CommandDifference, "removed" | "added" | "folder"> {
  /**
   * True if the change addresses the very thing that the error names. It is then the fix even if a file was
   * edited in between.
   */
  answersError: boolean;
  /**
   * False if the second command may be other work that only looks related. It then becomes a fix only when a
   * second session makes the same change.
   */
  isProven: boolean;
}

const OF_NO_CONSEQUENCE =
  /^(?:(?:TERM|\w*(?:COLOR|VERBOSE|DEBUG|TRACE|LOG_?LEVEL)\w*|\w+_LOG)=.*|time|g?timeout|nice|env|[\d.]+[smh]?)$/;

const REPEATS = /^--?count(?:=|$)/;

/**
 * The variables and launchers before the program, without those that cannot change its result, such as `time`
 * or `NO_COLOR=1`.
 */
export function essentialPrefix({ prefix }: CommandWords): string[] {
  return prefix.filter((word) => !OF_NO_CONSEQUENCE.test(word));
}

/**
 * The operands of the failed command that the working one lacks. The value of a test filter, of a message
 * flag or of a dropped flag is not an operand.
 */
export function lostOperands({ failed, worked }: CommandComparison): string[] {
  return failed.args.filter((arg, at) => {
    const flag = failed.args[at - 1] ?? "";
    const takesValue = isFlag(flag) && !flag.includes("=");
    const isValue =
      takesValue &&
      (SELECTS_BY_NAME.test(flag) ||
        MESSAGE_FLAG.test(flag) ||
        (!hasWord(worked.all, flag) && !/[/.]\w/.test(arg)));
    return !isFlag(arg) && arg !== "--" && !hasWord(worked.all, arg) && !isValue;
  });
}

/**
 * The flags that only the working command has, each with its value. A flag that must not be shared, such as
 * one with a temporary path, is left out.
 */
export function addedFlags(comparison: CommandComparison): string[] {
  const { failure, failed, worked } = comparison;
  const fresh = worked.args.filter(
    (arg) => isFlag(arg) && !isIrrelevantFlag(arg, comparison) && !hasWord(failed.all, arg),
  );
  // If the error's last line names some of the new flags, only those are the fix. The agent added the others
  // for its own purposes.
  const errorWords = lastLineOf(failure);
  const asked = fresh.filter((flag) => errorWords.includes(flag.replace(/=.*/, "")));
  const added = worked.args.flatMap((flag, at) => {
    if (!(asked.length > 0 ? asked : fresh).includes(flag)) return [];
    const next = worked.args[at + 1] ?? "-";
    const isValue =
      doesWork(worked) && !flag.includes("=") && /^[^-\s]\S*$/.test(next) && !failed.all.includes(next);
    const words = isValue ? [flag, next] : [flag];
    return isNeverKept(words.join(" ")) ? [] : words;
  });
  return [...new Set(added)];
}

/**
 * Whether a flag cannot be the fix because it only sets verbosity, a message, repetition or the choice of
 * tests. Such flags do count for a command that only prints, and so does `--filter` when it selects the
 * package that has a missing script.
 */
export function isIrrelevantFlag(flag: string, { failure, worked }: CommandComparison): boolean {
  const findsScript = CHOOSES_PACKAGE.test(flag) && failure.category === "general";
  const isIrrelevant = [PRESENTATION, MESSAGE_FLAG, SELECTS_BY_NAME, REPEATS].some((form) => form.test(flag));
  return doesWork(worked) && isIrrelevant && !findsScript;
}

/** The words of the error's last line. Earlier lines are left out because a usage line lists every flag. */
function lastLineOf({ excerpt }: Failure): string[] {
  return excerpt
    .trim()
    .replace(/^.*\n/s, "")
    .split(/[\s'"`:,=]+/);
}
