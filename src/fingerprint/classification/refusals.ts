// Detects that a shell or a program refused the command itself and did none of its work: `command not found`,
// `unknown option`. The message names the offending word, and it shows even if a pipe hides the exit code.

import type { ShellStep } from "./shell.ts";

/** A shell's prefix: `zsh:1: `, `(eval):cd:1: ` or `bash: line 1: `. */
const SHELL = String.raw`(?:\(eval\)|\S*\b(?:ba|z|da)?sh):(?:cd:)?(?:\d+:)? (?:(?:line )?\d+: )?`;
/** Up to two labels before a message, as in `git: error: `. */
const LABELS = String.raw`(?:\S+: ){0,2}`;
const WORD_IN_QUOTES = /["'`‘]?([^\s"'`’]+)/.source;
const COMMAND_PARTS =
  "option|flag|shorthand flag|switch|argument|primary|predicate|subcommand|command|JSON field";

/**
 * Matches zsh's `command not found: frob`, bash's `frob: command not found`, and a program's
 * `unknown option '--frob'`. The group that matches is the offending word.
 */
const REFUSAL = new RegExp(
  `^(?:${[
    String.raw`${SHELL}(?:command not found|no matches found|no such file or directory): (\S+)`,
    String.raw`${SHELL}(?:cd: )?(\S+): (?:(?:command )?not found|No such file)`,
    `${LABELS}(?:illegal|invalid|unrecogni[sz]ed|unknown|unexpected|bad) (?:${COMMAND_PARTS})s?:? (?:-- )?${WORD_IN_QUOTES}`,
  ].join("|")})`,
  "gim",
);

/** The clients of GitHub and GitLab. They print issues and CI logs, which may quote any error. */
const FORGE_CLIENT = /^(?:gh|glab)$/;
/** An error of such a client itself. It counts only at the very start of the output. */
const FORGE_CLIENT_ERROR =
  /^(?:gh: |glab: |GraphQL: |HTTP [45]\d\d\b|error connecting |failed to |could not )/;

/** How much output is searched for refusals. It is bounded because successful commands are searched too. */
const SEARCHED_CHARS_MAX = 64_000;
/** How many offending words are tried. Each one is compared with every word of the command. */
const REFUSED_WORDS_MAX = 50;

/**
 * The step that was refused. The offending word must be one of the step's own, because a log that the command
 * only displays may hold refusals of other commands.
 */
export function refusedStep<Kind extends ShellStep>(
  steps: readonly Kind[],
  output: string,
): Kind | undefined {
  for (const named of [...new Set(refusedWords(output))].slice(0, REFUSED_WORDS_MAX)) {
    const step = steps.find(({ words }) => words.some((word) => isNamed(word, named)));
    if (step) return step;
  }
  return FORGE_CLIENT_ERROR.test(output)
    ? steps.find(({ program }) => FORGE_CLIENT.test(program))
    : undefined;
}

export function refusalLines(output: string): string[] {
  return output.split("\n").filter((line) => refusedWords(line).length > 0);
}

/** The offending word of each refusal in the output. */
export function refusedWords(output: string): string[] {
  const matches = output.slice(0, SEARCHED_CHARS_MAX).matchAll(REFUSAL);
  return [...matches].flatMap((match) => match.slice(1).find(Boolean) ?? []);
}

/**
 * Whether `named`, from an error message, refers to the command's `word`. A program may name only a flag's
 * letter, as `A` for `-A` or `-n` for `-name`, or leave out the flag's dashes or value.
 */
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
