// Derives a command fix from a failed command and one that worked. Only the difference between them is
// stored, since the next agent will run the command with other arguments.

import { posix } from "node:path";
import { COMMAND_CHARS_MAX } from "../../../core/limits.ts";
import { clip, shellLine } from "../../../core/text/text.ts";
import { lacksTool } from "../../../fingerprint/causes/keys.ts";
import { withoutFolderFlag } from "../../../fingerprint/classification/folders.ts";
import type { CommandDifference } from "../../../knowledge/model/change.ts";
import { CHANGE } from "../../limits.ts";
import {
  blamedWords,
  fromWorktreeRoot,
  GLOB,
  otherFlag,
  otherOperand,
  otherProgram,
  patternForProgram,
  quotedPattern,
} from "./blamed-words.ts";
import {
  areRelated,
  areSimilar,
  type CommandWords,
  doesWork,
  isFlag,
  isVariable,
  missingFrom,
} from "./command-words.ts";
import {
  addedFlags,
  type ChangedWords,
  type CommandComparison,
  essentialPrefix,
  isIrrelevantFlag,
  lostOperands,
} from "./comparison.ts";
import { scriptOf } from "./setup-evidence.ts";
import { PACKAGE_MANAGER } from "./shell-line.ts";

export interface CommandFix extends Pick<ChangedWords, "answersError" | "isProven"> {
  difference: CommandDifference;
  /**
   * The start of the command that worked, with the added words. Empty when `difference` alone describes the
   * fix.
   */
  after: string;
}

/** Flags that make a command skip its work. A pass with one of them has fixed nothing. */
const DOES_LESS = /^--?(?:help|version|dry-run|list|collect-only|co|no-run|short|ignore\S*|skip|exclude\S*)$/;

/**
 * The failed command is stored clipped, so it never has more words than this. A longer command is not
 * compared with it.
 */
const COMPARED_WORDS_MAX = COMMAND_CHARS_MAX / 2;

/** Tries each kind of difference in turn. Undefined if the second command is no fix for the first. */
export function commandFixOf(comparison: CommandComparison): CommandFix | undefined {
  if (comparison.worked.all.length > COMPARED_WORDS_MAX) return undefined;
  const named = blamedWords(comparison);
  const forAnyCommand = quotedPattern(comparison, named) ?? fromWorktreeRoot(comparison, named);
  if (forAnyCommand) return { difference: forAnyCommand, after: "", answersError: true, isProven: true };

  const { failed, worked } = comparison;
  // A command that only shows a file, such as `cat test.js`, does not replace one that runs it.
  if (doesWork(failed) !== doesWork(worked)) return undefined;
  if (missingFrom(failed.all, worked.args).some((arg) => DOES_LESS.test(arg))) return undefined;
  // The shell refused a glob pattern and the agent did not quote it. Dropping the pattern is no fix.
  if (named.some((word) => GLOB.test(word))) return undefined;
  // Running only the failed command's launcher, such as `python` after `python -m pytest`, is no fix.
  if (failed.prefix.some((word) => areSimilar(word, worked.program))) return undefined;
  const changed =
    byInterpreter(comparison) ??
    otherProgram(comparison, named) ??
    otherFlag(comparison, named) ??
    otherOperand(comparison, named) ??
    otherInvocation(comparison) ??
    otherSubcommand(comparison);
  const isNoChange =
    changed?.removed.length === 0 && changed.added.length === 0 && changed.folder === undefined;
  return changed && !isNoChange ? toCommandFix(changed, comparison, named) : undefined;
}

function toCommandFix(
  { answersError, isProven, ...words }: ChangedWords,
  { failed, worked: asRun }: CommandComparison,
  blamed: string[],
): CommandFix {
  const { removed, added, folder } = words;
  // When only the folder differs, the fix quotes the failed command, since the working one may name the
  // folder in a flag such as `--prefix`.
  const worked = folder === undefined ? asRun : failed;
  const launchers = essentialPrefix(worked).filter((word) => !isVariable(word));
  const start = [...launchers, worked.program, ...worked.choice, ...worked.subcommand];
  const isOfStart = (word: string, at: number): boolean =>
    at <= worked.prefix.length + worked.choice.length + worked.subcommand.length && start.includes(word);
  const hasNewValue = (word: string, at: number): boolean =>
    isFlag(word) && added.includes(worked.all[at + 1] ?? "") && !isFlag(worked.all[at + 1] ?? "");
  // The script's name is kept beside a changed flag. Otherwise a flag of `node build.js` would read as a flag
  // of Node.
  const script = [...added, ...removed].some(isFlag) ? scriptOf(worked.step) : undefined;
  const after = worked.all.filter(
    (word, at) => isOfStart(word, at) || word === script || added.includes(word) || hasNewValue(word, at),
  );
  const before = failed.all.filter((word) => after.includes(word) || removed.includes(word));
  const isForAnyProgram = removed.length === 0 && folder === undefined && added.every(isVariable);
  const isOnlyLeftOut =
    added.length === 0 && folder === undefined && removed.every((word) => blamed.includes(word));
  return {
    difference: {
      ...words,
      program: isForAnyProgram ? undefined : failed.step.program,
      before: asLine(before),
    },
    after: isOnlyLeftOut ? "" : asLine(after),
    answersError,
    isProven,
  };
}

/**
 * Whether a command already has this difference: the added words, none of the removed ones, and the folder or
 * the quotes.
 */
export function hasDifference(
  { removed, added, quoted, folder }: CommandDifference,
  commandWords: CommandWords,
  ranIn: string,
): boolean {
  if (quoted !== undefined) return patternForProgram(commandWords) === undefined;
  if (folder !== undefined) return folder === ranIn;
  return (
    missingFrom(commandWords.all, added).length === 0 &&
    missingFrom(commandWords.all, removed).length === removed.length
  );
}

/**
 * Handles a script that could not be executed directly and was then given to an interpreter, as in `bash
 * run.sh`.
 */
function byInterpreter({ failed, worked, failedIn, workedIn }: CommandComparison): ChangedWords | undefined {
  const [script, ...args] = worked.args;
  const isSame =
    script &&
    posix.normalize(script) === posix.normalize(failed.program) &&
    args.join() === failed.args.join();
  return isSame && failedIn === workedIn && scriptOf(worked.step)
    ? { removed: [failed.program], added: [worked.program, script], answersError: true, isProven: true }
    : undefined;
}

/**
 * Handles the same work with a further variable, launcher or flag, in another folder, or through another
 * program.
 */
function otherInvocation(comparison: CommandComparison): ChangedWords | undefined {
  const { failure, failed, worked, failedIn, workedIn } = comparison;
  const lost = lostOperands(comparison);
  const isOtherSubcommand = lost[0] !== undefined && lost[0] === failed.subcommand[0];
  if (lost.length > Number(isOtherSubcommand) || !areRelated(failed, worked)) return undefined;
  const isSameProgram =
    failed.step.program === worked.step.program || areSimilar(failed.program, worked.program);
  const isSameCommand = isSameProgram && !isOtherSubcommand;
  const keepsOperands = failed.args.some((arg) => !isFlag(arg) && !failed.subcommand.includes(arg));
  if (!isSameCommand && (!keepsOperands || [failed, worked].some(({ program }) => program === "git")))
    return undefined;

  const prefix = missingFrom(failed.all, essentialPrefix(worked));
  // Editing a file cannot install a module or a program. So when one was missing, a new launcher is the fix
  // even if files were edited too.
  const isMissing = lacksTool(failure);
  // For a failing test only a new variable counts. Any other change to the command may simply have left that
  // test out.
  if (failure.category === "test" && !isMissing) {
    const isAlike = isSameCommand && failedIn === workedIn;
    return isAlike
      ? { removed: [], added: prefix.filter(isVariable), answersError: false, isProven: true }
      : undefined;
  }
  // The same script in another package is other work. A new folder counts only if the command could not even
  // start at the worktree's root.
  if (failedIn !== workedIn) {
    const mayMove =
      failure.category === "general" &&
      failedIn === "" &&
      failed.all.join() === [...worked.prefix, worked.program, ...withoutFolderFlag(worked.args)].join();
    return mayMove
      ? {
          removed: [],
          added: [],
          folder: workedIn,
          answersError: blamedWords(comparison).length > 0,
          isProven: true,
        }
      : undefined;
  }

  const start = missingFrom(failed.all, [
    worked.program,
    ...(isOtherSubcommand ? worked.subcommand.slice(0, 1) : []),
  ]);
  const flags = addedFlags(comparison);
  const added = [...prefix, ...start, ...flags];
  const replacedFlags =
    flags.length > 0 ? failed.args.filter((arg) => isFlag(arg) && !isIrrelevantFlag(arg, comparison)) : [];
  const removed = missingFrom(worked.all, [
    ...essentialPrefix(failed),
    failed.program,
    ...lost,
    ...replacedFlags,
  ]);
  // Merely dropping a variable is no fix, since the command is then asked to do something else.
  if (added.length === 0 && removed.some(isVariable)) return undefined;
  const isRelaunched = isSameCommand && prefix.length + start.length > 0;
  // A command that only prints is run in many ways for many reasons, so one session does not prove a change
  // to it.
  return {
    removed,
    added,
    answersError: isMissing && isRelaunched,
    isProven: isSameCommand && doesWork(failed),
  };
}

/**
 * Handles a tool that refused one subcommand and was at once run with another. That may be other work, so it
 * is never proven.
 */
function otherSubcommand({ failure, failed, worked, isNext }: CommandComparison): ChangedWords | undefined {
  const isSameTool =
    failed.step.program === worked.step.program &&
    failed.step.program !== "git" &&
    !PACKAGE_MANAGER.test(failed.step.program);
  const [removed, added] = [
    missingFrom(worked.all, failed.subcommand),
    missingFrom(failed.all, worked.subcommand),
  ];
  const isOther =
    isSameTool && isNext && failure.category === "general" && removed.length > 0 && added.length > 0;
  return isOther ? { removed, added: added.slice(0, 1), answersError: false, isProven: false } : undefined;
}

/**
 * Joins words into a shell line. Only a word that contains whitespace is quoted, so that `$HOME` and glob
 * patterns keep their meaning.
 */
function asLine(words: readonly string[]): string {
  const quoted = [...new Set(words)].map((word) =>
    word.replace(/^([\w-]+=)?(.*\s.*)$/s, (_, name = "", value: string) => name + shellLine([value])),
  );
  return clip(quoted.join(" "), CHANGE.commandChars);
}
