// The commands as people are shown them. Help, suggestions, completion and the reference all read this.
import { Command } from "commander";
import { GROUPS, TOPIC_SUMMARIES } from "../catalogue.ts";
import type { CliCommand } from "../command.ts";
import type { Job } from "../topics.ts";

export interface Listed extends CliCommand {
  job: Job;
}

export interface Word {
  word: string;
  summary: string;
}

/** With `first`, only those that begin with that word, which spares loading the rest. */
export async function listedCommands(first?: string): Promise<Listed[]> {
  const groups = GROUPS.filter(({ words }) => first === undefined || words.includes(first));
  const loaded = await Promise.all(
    groups.map(async ({ title, load }) =>
      (await load()).commands.map((command) => ({ ...command, job: title })),
    ),
  );
  return loaded
    .flat()
    .filter((command) => !command.hidden && (first === undefined || firstWord(command) === first));
}

/** Each once: a topic stands for all its commands. */
export function firstWords(commands: readonly CliCommand[]): Word[] {
  return [...new Set(commands.map(firstWord))].map((word) => ({
    word,
    summary: TOPIC_SUMMARIES[word] ?? commands.find(({ name }) => name === word)?.summary ?? "",
  }));
}

/** Its own arguments and flags, to be read and never parsed with. */
export function declared(command: CliCommand): Command {
  const blank = new Command(command.name);
  command.declare?.(blank);
  return blank;
}

const firstWord = ({ name }: CliCommand): string => name.split(" ")[0] ?? "";
