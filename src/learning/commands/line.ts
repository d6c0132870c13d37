// A shell line as learning sees it: which commands it runs, where, and to what effect.
import { derivedId } from "../../base/hash.ts";
import { CHANGE } from "../../base/limits.ts";
import { type Env, pathWithin } from "../../base/paths.ts";
import { clip, oneLine, shellLine } from "../../base/text.ts";
import { foldersOf, withoutFolderFlag } from "../../failure/classification/folders.ts";
import { roleOf } from "../../failure/classification/programs.ts";
import { parseCommand, type Step } from "../../failure/classification/shell.ts";
import { relativeToCheckout } from "../../failure/identity/checkout.ts";
import type { Redact } from "../../failure/types.ts";
import { type Effect, effectOf } from "./effects.ts";
import { SELECTS_BY_NAME } from "./passing-tests.ts";

export interface Place {
  worktree: string;
  cwd: string;
  redact: Redact;
  environment?: Env;
}

export interface LineStep extends Step {
  effect: Effect;
  doesWork: boolean;
  /** Relative to the worktree. Undefined outside it. */
  folder: string | undefined;
  /** The same for the same command, however it was launched and whatever it was told to print. */
  key: string;
  /** The key that it would have if it chose no tests. */
  suite: string;
  /** A hash of all that stands before the program, and of the environment. A retry has the same. */
  manner: string;
  /** Hashes of what stands before the program, as far as that can change its result. */
  variables: string;
  launchers: string;
  /** Redacted, and to be run from the top of the worktree. */
  text(): string;
}

const KEY_DIGITS = 12;
const PRESENTATION =
  /^(?:--|-v+|-q+|-s|-x|-j\d*|--(?:no-)?colou?rs?(?:=.*)?|--verbose|--quiet|--silent|--bail(?:=.*)?|--reporter=.*|--tb=.*|--nocapture)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const INSTALLED_PROGRAM = /^(?:\/|~|[^/]*$)|\/\.?bin\/[^/]+$/;
const NOT_THE_COMMAND = /^(?:if|then|else|do|\{) |\bwaysign run (?:-- )?/g;
const VARIABLE = /^\w+=/;
const OF_NO_CONSEQUENCE =
  /^(?:(?:CI|TERM|DEBUG|RUST_BACKTRACE|RUST_LOG|\w*(?:COLOR|VERBOSE)\w*)=.*|time|timeout|nice|env|waysign|run|if|then|do|[-\d{!].*)$/;
const CHANGES_BY_ITSELF = /^(?:_|PWD|OLDPWD|SHLVL|COLUMNS|LINES)$/;

export function readLine(command: string, place: Place): LineStep[] {
  const steps = parseCommand(command);
  const folders = foldersOf(steps, place.cwd);
  return steps.map((step, index) => lineStep(step, folders[index] ?? place.cwd, place));
}

function lineStep(step: Step, absolute: string, { worktree, redact, environment = {} }: Place): LineStep {
  const folder = pathWithin(worktree, absolute);
  const relative = (text: string): string =>
    relativeToCheckout(text, { output: "", cwd: worktree, worktree });
  const before = step.words.slice(0, -step.args.length - 1);
  const telling = before.filter((word) => !OF_NO_CONSEQUENCE.test(word));
  const path = INSTALLED_PROGRAM.test(step.words[before.length] ?? "")
    ? step.program
    : step.words[before.length];
  const words = [path === "bash" ? "sh" : (path ?? ""), ...essentialArguments(step)].map((word) =>
    relative(word).replace(/^\.\/|\/$/g, ""),
  );

  function text(): string {
    const line = step.words.join(" ").replace(NOT_THE_COMMAND, "");
    const namesFolder = withoutFolderFlag(step.args).length < step.args.length;
    const entered = folder === "" || namesFolder ? "" : `cd ${shellLine([folder ?? absolute])} && `;
    return clip(oneLine(redact(relative(entered + line))), CHANGE.commandChars);
  }

  return {
    ...step,
    effect: effectOf(step),
    doesWork: roleOf(step) === "works",
    folder,
    key: derivedId(KEY_DIGITS, folder ?? absolute, ...words),
    suite: derivedId(
      KEY_DIGITS,
      folder ?? absolute,
      ...words.filter((word, index) => index === 0 || !choosesTests(word, words[index - 1])),
    ),
    manner: hashOf([
      ...before.filter((word) => !/^(?:waysign|run|--)$/.test(word)),
      ...Object.entries(environment)
        .filter(([name]) => !CHANGES_BY_ITSELF.test(name))
        .map(String)
        .sort(),
    ]),
    variables: hashOf(telling.filter((word) => VARIABLE.test(word))),
    launchers: hashOf(telling.filter((word) => !VARIABLE.test(word))),
    text,
  };
}

/** Empty for no words. */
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

function essentialArguments({ program, args }: Step): string[] {
  const essential = withoutFolderFlag(args).filter((arg) => !PRESENTATION.test(arg));
  if (!PACKAGE_MANAGER.test(program)) return essential;
  return essential.filter((arg) => !/^run(?:-script)?$/.test(arg)).map((arg) => (arg === "t" ? "test" : arg));
}
