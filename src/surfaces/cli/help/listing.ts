// Lists the commands for help, suggestions, completion and docs/commands.md.
import { Command } from "commander";
import { GROUPS, PARENT_SUMMARIES } from "../catalogue.ts";
import type { CliCommand } from "../command.ts";
import type { Topic } from "../topics.ts";

export interface ListedCommand extends CliCommand {
  topic: Topic;
}

export interface DescribedWord {
  word: string;
  summary: string;
}

/** The commands that are not hidden. With `first`, only those that begin with that word are loaded. */
export async function listedCommands(first?: string): Promise<ListedCommand[]> {
  const groups = GROUPS.filter(({ words }) => first === undefined || words.includes(first));
  const loaded = await Promise.all(
    groups.map(async ({ topic, load }) => (await load()).commands.map((command) => ({ ...command, topic }))),
  );
  return loaded
    .flat()
    .filter((command) => !command.hidden && (first === undefined || firstWord(command) === first));
}

/** The commands' first words, each once. So "task" stands for "task add", "task list" and the rest. */
export function firstWords(commands: readonly CliCommand[]): DescribedWord[] {
  return [...new Set(commands.map(firstWord))].map((word) => ({
    word,
    summary: PARENT_SUMMARIES[word] ?? commands.find(({ name }) => name === word)?.summary ?? "",
  }));
}

/** A commander `Command` with this command's arguments and flags, for reading those and not for parsing. */
export function declared(command: CliCommand): Command {
  const blank = new Command(command.name);
  command.declare?.(blank);
  return blank;
}

const firstWord = ({ name }: CliCommand): string => name.split(" ")[0] ?? "";
