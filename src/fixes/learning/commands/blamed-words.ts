// Finds the command fix for an error that blames a word of the command itself, such as an unknown flag or a
// missing program. Each function here handles one kind of word, and returns what replaced it in the command
// that worked, or undefined if the case is not its own.

import { basename, posix } from "node:path";
import { clip } from "../../../core/text/text.ts";
import { missingOf } from "../../../fingerprint/causes/keys.ts";
import { isNamed, refusedWords } from "../../../fingerprint/classification/refusals.ts";
import type { CommandDifference } from "../../../knowledge/model/change.ts";
import { BRIEF } from "../../limits.ts";
import {
  areRelated,
  areSimilar,
  type CommandWords,
  doesWork,
  hasWord,
  isFlag,
  isVariable,
  missingFrom,
} from "./command-words.ts";
import {
  addedFlags,
  type ChangedWords,
  type CommandComparison,
  essentialPrefix,
  lostOperands,
} from "./comparison.ts";

export const GLOB = /[*?[(]/;

/** The words of the failed command that its error calls missing or unknown. */
export function blamedWords({ failure, failed }: CommandComparison): string[] {
  const names = [...refusedWords(failure.excerpt), ...missingOf(failure).map(({ name }) => name)];
  // An error of the category "general" has no source location, so a path or flag in it is taken to be one of
  // the command's own arguments.
  const mentioned = failure.category === "general" ? failure.excerpt.split(/[\s'"`:,]+/) : [];
  const isMentioned = (word: string): boolean =>
    isFlag(word)
      ? failure.category === "general" &&
        failure.headline.split(/[\s'"`:,]+/).includes(word.replace(/=.*/, ""))
      : failed.args.includes(word) &&
        mentioned.some((path) => path.includes("/") && `${word}/`.startsWith(`${path}/`));
  return failed.all.flatMap((word) => {
    const item = word.includes(",") ? names.find((name) => word.split(",").includes(name)) : undefined;
    return item ?? (isMentioned(word) || names.some((name) => isNamed(word, name)) ? word : []);
  });
}

/**
 * An unquoted glob pattern that was meant for the program and not for the shell, as in `grep --include=*.ts`.
 */
export function patternForProgram({ step: { words }, all }: CommandWords): string | undefined {
  return all.find((word, at) => {
    const isOfFlag = isFlag(word) || /^-(?:\w{3,}|g)$|^--/.test(all[at - 1] ?? "");
    return GLOB.test(word) && words.includes(word) && (isOfFlag || !word.includes("*"));
  });
}

/** Handles a pattern that the shell refused, and that the working command has in quotes. */
export function quotedPattern(
  { failed, worked }: CommandComparison,
  blamed: string[],
): CommandDifference | undefined {
  const pattern = blamed.find((word) => GLOB.test(word) && failed.step.words.includes(word));
  if (!pattern || failed.step.program !== worked.step.program) return undefined;
  const end = pattern.replace(/^.*[/=]/, "");
  const quoted = worked.step.words.find((word) => /["']$/.test(word) && word.includes(end));
  return quoted === undefined
    ? undefined
    : { removed: [], added: [], before: "", quoted: clip(quoted, BRIEF.errorChars) };
}

/** Handles a path that was relative to the worktree's root while the shell was still in a subfolder. */
export function fromWorktreeRoot(
  { failure, failed, failedIn, worked, workedIn }: CommandComparison,
  blamed: string[],
): CommandDifference | undefined {
  if (failedIn === "") return undefined;
  const isInError = (arg: string): boolean =>
    failure.category === "general" && arg.includes("/") && failure.excerpt.includes(arg);
  const named = failed.args.filter((arg) => blamed.includes(arg) || isInError(arg));
  const reached = [".", ...worked.args].map((arg) => posix.join(workedIn, arg, "."));
  const isSameAtTop =
    workedIn === "" && failure.category === "general" && failed.all.join() === worked.all.join();
  const isReached = isSameAtTop || named.some((path) => reached.includes(posix.join(path, ".")));
  return isReached ? { removed: [], added: [], before: "", folder: "" } : undefined;
}

/** Handles a program, launcher, subcommand or script that does not exist, as with `python` for `python3`. */
export function otherProgram(comparison: CommandComparison, blamed: string[]): ChangedWords | undefined {
  const { failed, worked, isNext, failedIn, workedIn } = comparison;
  const start = [...failed.prefix, failed.program];
  const culprit = [...start, ...failed.subcommand].find((word) => blamed.includes(word));
  if (!culprit || failedIn !== workedIn) return undefined;
  const isSameProgram = failed.step.program === worked.step.program;
  const answer = (removed: string[], added: string[], isProven = true): ChangedWords | undefined =>
    removed.length + added.length > 0 ? { removed, added, answersError: true, isProven } : undefined;
  if (failed.prefix.includes(culprit) && isSameProgram) {
    const replacements = missingFrom(failed.all, worked.prefix).filter((word) => !isVariable(word));
    return answer(missingFrom(worked.all, [culprit]), replacements);
  }

  const removed = missingFrom(worked.all, [
    ...new Set([...essentialPrefix(failed), failed.program, culprit]),
  ]);
  const isOfProgram = start.includes(culprit);
  const launchers = essentialPrefix(worked).filter((word) => !isVariable(word) || word.startsWith("PATH="));
  const newStart = missingFrom(failed.all, [...launchers, worked.program]);
  if (worked.step.program === basename(culprit)) return answer(removed, newStart);
  const isPassedOn = isSameProgram && worked.subcommand.includes(culprit);
  const newSubcommand = missingFrom(
    failed.all,
    worked.subcommand.slice(0, isPassedOn ? worked.subcommand.indexOf(culprit) : undefined),
  );
  const added = isOfProgram ? newStart : [...newStart, ...newSubcommand];
  const isRespelled = added.some((word) => areSimilar(word, culprit));
  const isReplaced =
    isNext && isOfProgram && areRelated(failed, worked) && lostOperands(comparison).length === 0;
  if (isRespelled || isPassedOn || isReplaced) return answer(removed, added);
  if (!isNext || hasWord(worked.all, culprit) || worked.step.program === "git") return undefined;
  // When a package script does not exist, agents often run the tool that the script would have run.
  const isToolForScript = !isOfProgram && !isSameProgram && worked.step.isOwnProgram;
  return answer(removed, [...newStart, ...newSubcommand, ...addedFlags(comparison)], isToolForScript);
}

/** Handles a flag, or an item of a comma-separated list, that the program rejected. */
export function otherFlag(comparison: CommandComparison, blamed: string[]): ChangedWords | undefined {
  const { failed, worked, isNext } = comparison;
  const isItemOfList = (word: string): boolean => !failed.all.includes(word);
  const removed = missingFrom(
    worked.all,
    blamed.filter((word) => isFlag(word) || isItemOfList(word)),
  );
  if (removed.length === 0 || failed.step.program !== worked.step.program) return undefined;
  if (failed.subcommand[0] !== worked.subcommand[0] && failed.subcommand.length > 0) return undefined;
  // Programs such as grep are run all the time. So new flags count as the fix only in the very next command,
  // or in one that keeps all the operands.
  const isProven = isNext || lostOperands(comparison).length === 0;
  return { removed, added: addedFlags(comparison), answersError: true, isProven };
}

/**
 * Handles a misspelt file or target. Commands that only read, such as `cat`, are excluded: reading another
 * file is no fix.
 */
export function otherOperand(comparison: CommandComparison, blamed: string[]): ChangedWords | undefined {
  const { failed, worked } = comparison;
  if (!doesWork(failed) || failed.step.program !== worked.step.program) return undefined;
  const removed = lostOperands(comparison);
  if (removed.length === 0 || !removed.every((word) => blamed.includes(word))) return undefined;
  const others = missingFrom(failed.all, worked.args).filter((word) => !isFlag(word));
  const added = others.filter((word) => removed.some((culprit) => areSimilar(word, culprit)));
  return added.length === removed.length ? { removed, added, answersError: true, isProven: true } : undefined;
}
