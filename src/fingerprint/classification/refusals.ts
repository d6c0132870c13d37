// A shell or a program that refuses the command itself, and does none of its work. It says so even where a
// pipe hides the exit code, and it names the word at fault.
import type { Step } from "./shell.ts";

/** `zsh:1: `, `(eval):cd:1: ` or `bash: line 1: `. */
const SHELL = String.raw`(?:\(eval\)|\S*\b(?:ba|z|da)?sh):(?:cd:)?(?:\d+:)? (?:(?:line )?\d+: )?`;
const LABELS = String.raw`(?:\S+: ){0,2}`;
const OF_A_COMMAND =
  "option|flag|shorthand flag|switch|argument|primary|predicate|subcommand|command|JSON field";

const REFUSAL = new RegExp(
  `^(?:${[
    String.raw`${SHELL}(?:command not found|no matches found|no such file or directory): (\S+)`,
    String.raw`${SHELL}(?:cd: )?(\S+): (?:(?:command )?not found|No such file)`,
    String.raw`${LABELS}(?:illegal|invalid|unrecogni[sz]ed|unknown|unexpected|bad) (?:${OF_A_COMMAND})s?:? (?:-- )?["'\`‘]?([^\s"'\`’]+)`,
  ].join("|")})`,
  "gim",
);

/** These print what a server holds, which may be any error. Their own complaints come first, in these words. */
const FORGE_CLIENT = /^(?:gh|glab)$/;
const FORGE_COMPLAINT = /^(?:gh: |glab: |GraphQL: |HTTP [45]\d\d\b|error connecting |failed to |could not )/;

/** Every command's output is searched, so only this much of it. */
const SEARCHED_CHARS_MAX = 64_000;
/** Each is compared with every word of the command. */
const REFUSED_WORDS_MAX = 50;

/** The step that was refused. Its word must be in the complaint, since a log that is only shown may hold others. */
export function refusedStep<Kind extends Step>(steps: readonly Kind[], output: string): Kind | undefined {
  for (const named of [...new Set(refusedWords(output))].slice(0, REFUSED_WORDS_MAX)) {
    const step = steps.find(({ words }) => words.some((word) => isNamed(word, named)));
    if (step) return step;
  }
  return FORGE_COMPLAINT.test(output) ? steps.find(({ program }) => FORGE_CLIENT.test(program)) : undefined;
}

export function refusalLines(output: string): string[] {
  return output.split("\n").filter((line) => refusedWords(line).length > 0);
}

export function refusedWords(output: string): string[] {
  const matches = output.slice(0, SEARCHED_CHARS_MAX).matchAll(REFUSAL);
  return [...matches].flatMap((match) => match.slice(1).find(Boolean) ?? []);
}

/** A program may name only the letter of a flag, as `A` for `-A` and `-n` for `-name`, or leave out its value. */
export function isNamed(word: string, named: string): boolean {
  const bare = word.replace(/["'\\]/g, "");
  const letter = /^-?([A-Za-z])$/.exec(named)?.[1];
  if (letter) return /^-[A-Za-z]/.test(bare) && bare.includes(letter);
  return (
    bare.split(",").includes(named) ||
    bare.startsWith(`${named}=`) ||
    bare.replace(/^(?:--?|\.\/)/, "") === named
  );
}
