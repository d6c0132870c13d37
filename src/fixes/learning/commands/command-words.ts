// Splits a command into prefix, program, subcommand and arguments, so that two commands can be compared word
// by word.

import { basename } from "node:path";
import { roleOf } from "../../../fingerprint/classification/programs.ts";
import { parseCommand, type ShellStep, unquoted } from "../../../fingerprint/classification/shell.ts";
import { PACKAGE_MANAGER } from "./shell-line.ts";

export interface CommandWords {
  /** The variables and launchers before the program. */
  prefix: string[];
  /** The program as it was written, with its folder if it had one. */
  program: string;
  /**
   * The words that select a package before the subcommand, such as `--filter web` in `pnpm --filter web
   * test`.
   */
  choice: string[];
  /** Up to two plain words after the program, such as `run test`. */
  subcommand: string[];
  /** All that follows the program, the subcommand included. */
  args: string[];
  all: string[];
  step: ShellStep;
}

export const CHOOSES_PACKAGE = /^(?:-F|--filter|--workspace)(?:=|$)/;
const PLAIN_WORD = /^[a-z][a-z\d:_-]*$/;
const LIST = /^[\w-]+(?:,[\w-]+)+$/;
const SUBCOMMAND_WORDS_MAX = 2;
const SIMILAR_CHARS_MIN = 3;

/** Caches the split form of each list of words, since `hasWord` searches one list many times. */
const partsByList = new WeakMap<readonly string[], Set<string>>();

export const isFlag = (word: string): boolean => /^--?[A-Za-z]/.test(word);
export const isVariable = (word: string): boolean => /^\w+=/.test(word);

export const doesWork = ({ step }: CommandWords): boolean => roleOf(step) === "works";

/** Splits the line's last step. Callers pass a line that has only one. */
export function commandWordsOf(line: string): CommandWords | undefined {
  const step = parseCommand(line).at(-1);
  if (!step) return undefined;
  const all = step.words.map((word) => unquoted(word).replace(/^\.\/(?=.*\/)/, ""));
  const programAt = all.length - step.args.length - 1;
  const args = all.slice(programAt + 1);
  const choosesPackage = PACKAGE_MANAGER.test(step.program) && CHOOSES_PACKAGE.test(args[0] ?? "");
  const choice = choosesPackage ? args.slice(0, args[0]?.includes("=") ? 1 : 2) : [];
  const rest = args.slice(choice.length);
  const plain = [...rest, ""].findIndex((arg) => !PLAIN_WORD.test(arg));
  const subcommand = rest.slice(0, Math.min(plain, SUBCOMMAND_WORDS_MAX));
  return {
    prefix: all.slice(0, programAt),
    program: all[programAt] ?? "",
    choice,
    subcommand,
    args,
    all,
    step,
  };
}

/**
 * Whether the list has this word. Flags and comma-separated lists are compared by their parts, so `-tags=a`
 * is found in `-tags a`.
 */
export function hasWord(words: readonly string[], word: string): boolean {
  const known = partsByList.get(words) ?? new Set(words.flatMap(partsOf));
  partsByList.set(words, known);
  return partsOf(word).every((part) => known.has(part));
}

function partsOf(word: string): string[] {
  return (isFlag(word) ? word.split(/=(.*)/, 2) : [word]).flatMap((part) =>
    LIST.test(part) ? part.split(",") : part,
  );
}

/** Those of `words` that `other` does not have. */
export function missingFrom(other: readonly string[], words: readonly string[]): string[] {
  return words.filter((word) => !hasWord(other, word));
}

/**
 * Whether two commands have the same program and subcommand, or share at least half of the shorter one's
 * words.
 */
export function areRelated(one: CommandWords, other: CommandWords): boolean {
  if (one.step.program === other.step.program && one.subcommand[0] === other.subcommand[0]) return true;
  const shared = one.all.length - missingFrom(other.all, one.all).length;
  return 2 * shared >= Math.min(one.all.length, other.all.length);
}

/**
 * Whether one name contains the other, ignoring folder, extension, case and punctuation: `python` and
 * `python3`, or `typecheck` and `type-check`.
 */
export function areSimilar(one: string, other: string): boolean {
  const [a = "", b = ""] = [one, other].map((word) =>
    basename(word)
      .replace(/\.\w+$|[\W_]/g, "")
      .toLowerCase(),
  );
  const [shorter, longer] = a.length <= b.length ? [a, b] : [b, a];
  return shorter.length >= SIMILAR_CHARS_MIN && longer.includes(shorter);
}
