// Suggests what somebody meant by a command that does not exist.
import { nearest } from "../../../core/search/spelling.ts";

const SUGGESTIONS_MAX = 3;
const PREFIX_CHARS_MIN = 3;

/** Other tools' names for our commands, each mapped to ours. */
const SYNONYMS = new Map(
  Object.entries({
    init: ["install", "setup"],
    uninstall: ["remove"],
    on: ["enable"],
    off: ["disable"],
    status: ["agents", "board"],
    claim: ["take", "next"],
    done: ["finish", "complete", "close"],
    release: ["unclaim"],
    send: ["message", "mail"],
    reserve: ["lock"],
    unreserve: ["unlock"],
    search: ["find"],
    run: ["exec"],
    list: ["ls"],
    add: ["new", "create"],
    cancel: ["rm", "delete"],
  }).flatMap(([ours, theirs]) => theirs.map((word): [string, string] => [word, ours])),
);

/** `typed` is the call without its flags, and `names` are whole commands, such as "task add". */
export function suggestCommands(typed: readonly string[], names: readonly string[]): string[] {
  // MCP tools are named task_add, and other programs write task:add.
  const [first = "", second = ""] = typed
    .join(" ")
    .toLowerCase()
    .split(/[\s_:.-]/);
  const tops = [...new Set(names.flatMap((name) => name.split(" ")[0] ?? []))];
  const withoutParent = names.filter((name) => name.endsWith(` ${ourWord(first)}`));
  if (withoutParent.length > 0 && !tops.includes(ourWord(first))) {
    const swapped = withoutParent.filter((name) => name.startsWith(`${second} `));
    return firstFound(swapped, withoutParent).slice(0, SUGGESTIONS_MAX);
  }
  const found = meant(first, tops).flatMap((top) => firstFound(subcommandsMeant(top, second, names), [top]));
  return found.filter((name) => name !== typed[0]).slice(0, SUGGESTIONS_MAX);
}

function subcommandsMeant(parent: string, word: string, names: readonly string[]): string[] {
  const own = names.flatMap((name) => (name.startsWith(`${parent} `) ? name.slice(parent.length + 1) : []));
  if (own.length === 0) return [];
  // Some commands about tasks are not under `task`: for `task done`, suggest `done`.
  if (!own.includes(ourWord(word)) && names.includes(ourWord(word))) return [ourWord(word)];
  return meant(word, own).map((subcommand) => `${parent} ${subcommand}`);
}

const ourWord = (word: string): string => SYNONYMS.get(word) ?? word;

function meant(word: string, candidates: readonly string[]): string[] {
  return firstFound(
    candidates.filter((candidate) => candidate === word || candidate === ourWord(word)),
    candidates.filter((candidate) => word.length >= PREFIX_CHARS_MIN && candidate.startsWith(word)),
    nearest(word, candidates),
  );
}

const firstFound = (...lists: string[][]): string[] => lists.find((list) => list.length > 0) ?? [];
