// What an agent changed in a command to get past its error. Only that is handed on, since the next agent has
// other arguments.

import { posix } from "node:path";
import { CHANGE } from "../../base/limits.ts";
import { clip, shellLine } from "../../base/text.ts";
import { roleOf } from "../../failure/classification/programs.ts";
import { isNamed, refusedWords } from "../../failure/classification/refusals.ts";
import type { Step } from "../../failure/classification/shell.ts";
import type { Failure } from "../../failure/types.ts";
import type { Difference } from "../../knowledge/change.ts";
import { PRESENTATION } from "./line.ts";
import { SELECTS_BY_NAME } from "./passing-tests.ts";
import type { Wording } from "./wording.ts";
import { areRelated, areSimilar, hasWord, isFlag, isVariable, lackedBy } from "./wording.ts";

export interface CommandRemedy {
  difference: Difference;
  /** The start of the command that worked. */
  after: string;
  /** The error names the word that was changed, so it does not matter whether a file was edited meanwhile. */
  answersError: boolean;
  /** Otherwise it may be other work that only looks related, and a second session has to agree. */
  isProven: boolean;
}

export interface Comparison {
  failure: Failure;
  failed: Wording;
  failedIn: string;
  worked: Wording;
  workedIn: string;
  /** No other command has done work in between. */
  isNext: boolean;
}

/** Of a remedy, the words that the rules decide on. */
type Changed = Pick<Difference, "removed" | "added" | "folder"> &
  Pick<CommandRemedy, "answersError" | "isProven">;

const GLOB = /[*?[]/;
const OF_NO_CONSEQUENCE =
  /^(?:(?:TERM|DEBUG|RUST_BACKTRACE|RUST_LOG|\w*(?:COLOR|VERBOSE)\w*)=.*|time|g?timeout|nice|env|[\d.]+[smh]?)$/;
/** With one of these a command does less, and that cures nothing. */
const DOES_LESS =
  /^--?(?:help|h|version|dry-run|list|collect-only|co|no-run|short|quiet|ignore\S*|skip|exclude\S*|count\S*)$/;

export function remedyOf(comparison: Comparison): CommandRemedy | undefined {
  const blamed = blamedWords(comparison);
  const forAnyCommand = quoting(comparison, blamed) ?? fromTheTop(comparison, blamed);
  if (forAnyCommand) return { difference: forAnyCommand, after: "", answersError: true, isProven: true };

  const { failed, worked } = comparison;
  // What only shows a file is no replacement for what runs it.
  if ((roleOf(failed.step) === "works") !== (roleOf(worked.step) === "works")) return undefined;
  const changed =
    otherProgram(comparison, blamed) ??
    otherFlag(comparison, blamed) ??
    otherOperand(comparison, blamed) ??
    otherManner(comparison);
  if (!changed || (changed.removed.length + changed.added.length === 0 && changed.folder === undefined))
    return undefined;

  const { answersError, isProven, ...words } = changed;
  const start = [...essential(worked.prefix), worked.program, ...worked.subcommand];
  const after = worked.all.filter(
    (word, at) =>
      (at <= worked.prefix.length + worked.subcommand.length && start.includes(word)) ||
      words.added.includes(word),
  );
  const before = failed.all.filter((word) => after.includes(word) || words.removed.includes(word));
  const isForAnyProgram =
    words.removed.length === 0 && words.folder === undefined && words.added.every(isVariable);
  const difference = {
    ...words,
    program: isForAnyProgram ? undefined : failed.step.program,
    before: asLine(before),
  };
  return { difference, after: asLine(after), answersError, isProven };
}

/** The words of the command that its error calls missing or unknown. */
function blamedWords({ failure, failed }: Comparison): string[] {
  const missing = (failure.causes ?? []).flatMap((cause) => cause.missing?.name ?? []);
  const names = [...refusedWords(failure.excerpt), ...missing];
  const isMentioned = (word: string): boolean =>
    failure.category === "general" &&
    isFlag(word) &&
    failure.headline.split(/[\s'"`:,]+/).includes(word.replace(/=.*/, ""));
  return failed.all.filter((word) => isMentioned(word) || names.some((name) => isNamed(word, name)));
}

function quoting({ failed, worked }: Comparison, blamed: string[]): Difference | undefined {
  const pattern = blamed.find((word) => GLOB.test(word) && failed.step.words.includes(word));
  if (!pattern || failed.step.program !== worked.step.program) return undefined;
  const end = pattern.replace(/^.*[/=]/, "");
  const quoted = worked.step.words.find((word) => /["']$/.test(word) && word.includes(end));
  return quoted === undefined
    ? undefined
    : { removed: [], added: [], before: "", quoted: quoted.replace(/(?<=["']).*\//, "…/") };
}

/** A path was given from the top of the worktree, while the shell was still in a folder below. */
function fromTheTop(
  { failure, failed, failedIn, worked, workedIn }: Comparison,
  blamed: string[],
): Difference | undefined {
  if (failedIn === "") return undefined;
  const named = failed.args.filter(
    (arg) =>
      blamed.includes(arg) ||
      (failure.category === "general" && arg.includes("/") && failure.headline.includes(arg)),
  );
  const reached = [".", ...worked.args].map((arg) => posix.join(workedIn, arg, "."));
  const isSameAtTop = workedIn === "" && blamed.length > 0 && failed.all.join() === worked.all.join();
  const isReached = isSameAtTop || named.some((path) => reached.includes(posix.join(path, ".")));
  return isReached ? { removed: [], added: [], before: "", folder: "" } : undefined;
}

/** The program, its launcher or its subcommand is not there. */
function otherProgram(
  { failed, worked, isNext, failedIn, workedIn }: Comparison,
  blamed: string[],
): Changed | undefined {
  const start = [...failed.prefix, failed.program];
  const culprit = [...start, ...failed.subcommand].find((word) => blamed.includes(word));
  if (!culprit || failedIn !== workedIn) return undefined;
  const removed = lackedBy(worked.all, [...new Set([...start, culprit])]).filter(
    (word) => word === culprit || !OF_NO_CONSEQUENCE.test(word),
  );
  const added = lackedBy(failed.all, [
    ...essential(worked.prefix),
    worked.program,
    ...(start.includes(culprit) ? [] : worked.subcommand),
  ]);
  const isSameWork =
    lackedBy(
      worked.all,
      failed.args.filter((arg) => !isFlag(arg) && arg !== culprit),
    ).length === 0;
  const isSameProgram = failed.step.program === worked.step.program;

  const isRespelled = added.some((word) => areSimilar(word, culprit));
  const isRelaunched = hasWord(worked.all, culprit) || (failed.prefix.includes(culprit) && isSameProgram);
  const isReplaced = isNext && isSameWork && start.includes(culprit) && areRelated(failed, worked);
  if (isRespelled || isRelaunched || isReplaced)
    return removed.length + added.length > 0
      ? { removed, added, answersError: true, isProven: true }
      : undefined;
  if (!isNext) return undefined;
  const whole = lackedBy(failed.all, [...added, ...worked.subcommand, ...addedFlags(failed, worked)]);
  return { removed, added: [...new Set(whole)], answersError: true, isProven: false };
}

function otherFlag({ failed, worked }: Comparison, blamed: string[]): Changed | undefined {
  const removed = lackedBy(worked.all, blamed.filter(isFlag));
  if (removed.length === 0 || failed.step.program !== worked.step.program) return undefined;
  if (failed.subcommand[0] !== worked.subcommand[0] && failed.subcommand.length > 0) return undefined;
  return { removed, added: addedFlags(failed, worked), answersError: true, isProven: true };
}

/** A file or a target that is not there. A command that only looks for one teaches nothing by looking elsewhere. */
function otherOperand({ failed, worked }: Comparison, blamed: string[]): Changed | undefined {
  if (roleOf(failed.step) !== "works" || failed.step.program !== worked.step.program) return undefined;
  const [culprit, ...others] = lostOperands(failed, worked);
  if (!culprit || others.length > 0 || !blamed.includes(culprit)) return undefined;
  const added = lackedBy(failed.all, worked.args).filter(
    (word) => !isFlag(word) && areSimilar(word, culprit),
  );
  return added.length === 1 ? { removed: [culprit], added, answersError: true, isProven: true } : undefined;
}

/** The same work with a further variable, launcher or flag, in another folder, or by another subcommand. */
function otherManner({ failure, failed, worked, failedIn, workedIn }: Comparison): Changed | undefined {
  const isSameProgram = failed.step.program === worked.step.program;
  const lost = lostOperands(failed, worked);
  const isOtherSubcommand = lost[0] !== undefined && lost[0] === failed.subcommand[0];
  const keepsOperands = failed.args.some((arg) => !isFlag(arg) && !failed.subcommand.includes(arg));
  if (lost.length > Number(isOtherSubcommand) || !areRelated(failed, worked)) return undefined;
  const isSameCommand = isSameProgram && !isOtherSubcommand;
  if (!isSameCommand && (!keepsOperands || [failed, worked].some(({ program }) => program === "git")))
    return undefined;

  const prefix = lackedBy(failed.all, essential(worked.prefix));
  // Any other change to a failing test's command may just as well have left that test out.
  if (failure.category === "test") {
    const isAlike = isSameCommand && failedIn === workedIn;
    return isAlike
      ? { removed: [], added: prefix.filter(isVariable), answersError: false, isProven: true }
      : undefined;
  }
  // The same script in another package is other work, unless it could not even start here.
  if (failedIn !== workedIn) {
    const mayMove = isSameCommand && failure.category === "general" && workedIn !== "";
    return mayMove
      ? { removed: [], added: [], folder: workedIn, answersError: false, isProven: true }
      : undefined;
  }
  const start = lackedBy(failed.all, [
    worked.program,
    ...(isOtherSubcommand ? worked.subcommand.slice(0, 1) : []),
  ]);
  const added = [...prefix, ...start, ...addedFlags(failed, worked)];
  const removed = lackedBy(worked.all, [...essential(failed.prefix), failed.program, ...lost]);
  const doesLess = lackedBy(failed.all, worked.args).some((arg) => DOES_LESS.test(arg));
  // Without a variable that it had, the command is no longer asked to do the same.
  if (doesLess || (added.length === 0 && removed.some(isVariable))) return undefined;
  return { removed, added, answersError: false, isProven: isSameCommand };
}

/** Whether a command is already as the difference says. */
export function follows(
  { removed, added, quoted, folder }: Difference,
  wording: Wording,
  ranIn: string,
): boolean {
  if (quoted !== undefined) return wording.step.words.every((word) => !GLOB.test(word) || /["']/.test(word));
  if (folder !== undefined) return folder === ranIn;
  const dropped = removed.filter((word) => !added.includes(word));
  return (
    lackedBy(wording.all, added).length === 0 && lackedBy(wording.all, dropped).length === dropped.length
  );
}

/** The choice of tests, and the values of flags that went, are no operands. */
function lostOperands(failed: Wording, worked: Wording): string[] {
  return failed.args.filter((arg, at) => {
    const flag = failed.args[at - 1] ?? "";
    const isValue =
      isFlag(flag) && !flag.includes("=") && (SELECTS_BY_NAME.test(flag) || !hasWord(worked.all, flag));
    return !isFlag(arg) && arg !== "--" && !hasWord(worked.all, arg) && !(isValue && !/[/.]\w/.test(arg));
  });
}

/** Each with the new word behind it, which is its value. */
function addedFlags(failed: Wording, worked: Wording): string[] {
  const isNewFlag = (arg = ""): boolean => isChangingFlag(arg, failed.step) && !hasWord(failed.all, arg);
  return worked.args.filter((arg, at) => {
    const flag = worked.args[at - 1] ?? "";
    const mayBeValue =
      isNewFlag(flag) && !flag.includes("=") && !isFlag(arg) && roleOf(worked.step) === "works";
    return isNewFlag(arg) || (mayBeValue && !hasWord(failed.all, arg));
  });
}

/** How much a program prints is no change, unless printing is its job. */
function isChangingFlag(arg: string, step: Step): boolean {
  return isFlag(arg) && (roleOf(step) !== "works" || (!PRESENTATION.test(arg) && !SELECTS_BY_NAME.test(arg)));
}

const essential = (prefix: readonly string[]): string[] =>
  prefix.filter((word) => !OF_NO_CONSEQUENCE.test(word));

const asLine = (words: readonly string[]): string => clip(shellLine(words), CHANGE.commandChars);
