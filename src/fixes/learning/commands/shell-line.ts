// Parses a shell line into steps for learning. Each step gets its folder, its effect, and keys that are equal
// for different spellings of the same command.

import type { Board } from "../../../../coord/board.ts";
import { type Env, pathWithin } from "../../../core/files/paths.ts";
import { derivedId } from "../../../core/hash.ts";
import { SECRET_MASK } from "../../../core/redaction/masks.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine, shellLine } from "../../../core/text/text.ts";
import { foldersOf, withoutFolderFlag } from "../../../fingerprint/classification/folders.ts";
import { roleOf } from "../../../fingerprint/classification/programs.ts";
import { parseCommand, type ShellStep } from "../../../fingerprint/classification/shell.ts";
import { relativeToCheckout } from "../../../fingerprint/normalisation/checkout.ts";
import { redactCommand } from "../../../fingerprint/redact-command.ts";
import { CHANGE } from "../../limits.ts";
import { effectOf, type StepEffect } from "./effects.ts";
import { SELECTS_BY_NAME } from "./passing-tests.ts";

export interface LineContext {
  worktree: string;
  cwd: string;
  redact: Redact;
  environment?: Env;
}

export interface LineStep extends ShellStep {
  effect: StepEffect;
  doesWork: boolean;
  /** The folder in which the step runs, relative to the worktree. Undefined outside the worktree. */
  folder: string | undefined;
  /** The folder that the shell was in before this step. It differs from `folder` for a `cd`. */
  from: string | undefined;
  /**
   * A hash of the folder and the command, which ignores launchers such as `npx` and flags such as
   * `--verbose`.
   */
  key: string;
  /** The `key` that the step would have without its choice of tests or packages. */
  suite: string;
  /** A key that a check shares with its fixing variant, such as `lint` with `lint:fix`. */
  check: string;
  /**
   * A hash of how the step was launched: the words before the program, and the environment. A plain retry has
   * the same one.
   */
  manner: string;
  /** The step's redacted text. */
  line(): string;
  /**
   * The step's redacted text, with a `cd` in front where that is needed to run it from the worktree's root.
   */
  text(): string;
}

/** Where a step runs, and a hash of the variables that it is given. */
interface StepLocation extends Pick<LineStep, "folder"> {
  absolute: string;
  environment: string;
}

const KEY_DIGITS = 12;
const OPAQUE_CHARS_MIN = 10;
/**
 * Values that are plainly no secret: a path, a flag, another variable, a URL, a version, or short words and
 * numbers.
 */
const SETTING = /^[-.~/$]|:\/\/|\d\.\d|^(?:(?:[A-Za-z]+\d?|\d{1,5})(?:[-_.,:/ ]|$))+$/;
export const PRESENTATION =
  /^(?:--|-v+|-q+|-s|-x|-j\d*|--(?:no-)?colou?rs?(?:=.*)?|--verbose|--quiet|--silent|--bail(?:=.*)?|--reporter=.*|--tb=.*|--nocapture)$/;
export const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const SHORT_FOR: Record<string, string | undefined> = { t: "test", i: "install" };
const SHELL = /^(?:ba)?sh$/;
const INSTALLED_PROGRAM = /^(?:\/|~|[^/]*$)|\/\.?bin\/[^/]+$/;
const NOT_THE_COMMAND = /^(?:if|then|else|do|\{) |\bwaysign run (?:-- )?/g;
const CHECK_OR_FIX_OPTION = /^--?(?:fix|write|check|w|l|unsafe)$|[:-](?:fix|write|check)$/;
export const MESSAGE_FLAG = /^(?:-[a-z]*m|--message)$/;
const CHANGES_BY_ITSELF = /^(?:_|PWD|OLDPWD|SHLVL|COLUMNS|LINES)$/;

/** The context of a line that an agent has run. Outside a repository, its folder stands for the worktree. */
export function lineContextOf(
  { board, worktree }: { board: Board; worktree: { root: string } | undefined },
  { cwd, environment }: Pick<LineContext, "cwd" | "environment">,
): LineContext {
  return { worktree: worktree?.root ?? cwd, cwd, redact: board.runtime.redact, environment };
}

export function readShellLine(command: string, lineContext: LineContext): LineStep[] {
  const steps = parseCommand(command);
  const folders = foldersOf(steps, lineContext.cwd);
  const inWorktree = new Map(
    [...new Set([lineContext.cwd, ...folders])].map((folder) => [
      folder,
      pathWithin(lineContext.worktree, folder),
    ]),
  );
  const variables = Object.entries(lineContext.environment ?? {})
    .filter(([name]) => !CHANGES_BY_ITSELF.test(name))
    .map(String)
    .sort();
  const environment = hashOf(variables);
  return steps.map((step, index) => {
    const absolute = folders[index] ?? lineContext.cwd;
    const location = { absolute, folder: inWorktree.get(absolute), environment };
    return {
      ...lineStep(step, location, lineContext),
      from: inWorktree.get(folders[index - 1] ?? lineContext.cwd),
    };
  });
}

function lineStep(
  step: ShellStep,
  { absolute, folder, environment }: StepLocation,
  { worktree, redact }: LineContext,
): Omit<LineStep, "from"> {
  const relative = (text: string): string =>
    relativeToCheckout(text, { output: "", cwd: worktree, worktree });
  const before = step.words.slice(0, -step.args.length - 1);
  const words = essentialWords(step).map((word) => relative(word).replace(/^\.\/|\/$/g, ""));
  const keyOf = (parts: string[]): string => derivedId(KEY_DIGITS, folder ?? absolute, ...parts);
  const line = (): string =>
    oneLine(
      redactCommand(
        relative(step.words.map(withoutOpaqueValue).join(" ").replace(NOT_THE_COMMAND, "")),
        redact,
      ),
    );

  function text(): string {
    const namesFolder = withoutFolderFlag(step.args).length < step.args.length;
    const entered = folder === "" || namesFolder ? "" : redact(`cd ${shellLine([folder ?? absolute])} && `);
    return clip(entered + line(), CHANGE.commandChars);
  }

  return {
    ...step,
    effect: effectOf(step),
    doesWork: roleOf(step) === "works",
    folder,
    key: keyOf(words),
    suite: keyOf(words.filter((word, index) => index === 0 || !choosesTests(word, words[index - 1]))),
    check: keyOf(
      words
        .map((word) => word.replace(CHECK_OR_FIX_OPTION, ""))
        .filter((word) => word && !choosesTests(word)),
    ),
    manner: hashOf([
      ...before.filter((word) => !/^(?:waysign|run|--)$/.test(word)),
      ...(SHELL.test(step.program) ? [step.program] : []),
      ...(environment ? [environment] : []),
    ]),
    line,
    text,
  };
}

/**
 * Masks the value in `NAME=value` if it looks random. A variable that fixes a failure is often an API key,
 * under a name that no redaction rule knows.
 */
function withoutOpaqueValue(word: string): string {
  const [, name, value = ""] = /^(\w+)=["']?(.*?)["']?$/s.exec(word) ?? [];
  const isOpaque = value.length >= OPAQUE_CHARS_MIN && /\d/.test(value) && !SETTING.test(value);
  return isOpaque ? `${name}=${SECRET_MASK}` : word;
}

/** A short hash of the words, or an empty string if there are none. */
export function hashOf(words: readonly string[]): string {
  return words.length === 0 ? "" : derivedId(KEY_DIGITS, ...words);
}

function choosesTests(word: string, previous = ""): boolean {
  return (
    SELECTS_BY_NAME.test(word) ||
    (SELECTS_BY_NAME.test(previous) && !previous.includes("=")) ||
    /[/.]\w|::/.test(word)
  );
}

/**
 * The words that all spellings of a command share, so that `npm t` and `npm run test --silent` give the same.
 */
function essentialWords({ program, args, words }: ShellStep): string[] {
  const written = words.at(-args.length - 1) ?? "";
  const essential = withoutFolderFlag(args).filter((arg) => !PRESENTATION.test(arg));
  if (SHELL.test(program) && essential.length > 0) return essential;
  if (program === "git")
    return [program, ...essential.filter((_, at) => !MESSAGE_FLAG.test(essential[at - 1] ?? ""))];
  if (!PACKAGE_MANAGER.test(program))
    return [INSTALLED_PROGRAM.test(written) ? program : written, ...essential];
  const spelledOut = essential
    .filter((arg) => !/^run(?:-script)?$/.test(arg))
    .map((arg) => (arg.length === 1 && SHORT_FOR[arg]) || arg);
  return [program, ...spelledOut];
}

/** Whether two command lines, as fixes store them, differ only in spelling. */
export function isSameCommand(one: string, other: string): boolean {
  const spelledOut = (line: string): string =>
    parseCommand(line)
      .flatMap(essentialWords)
      .join(" ")
      .replace(/(?<!\S)\.\//g, "");
  return one === other || spelledOut(one) === spelledOut(other);
}
