// The flags that every command takes, before its name or after it.
import type { Command } from "commander";

const AS = "--as";

export const HELP_OPTION = ["-h, --help", "Show help"] as const;

export function withCommonOptions(command: Command): Command {
  return command
    .option("--json", "Print one JSON document")
    .option(`${AS} <name>`, "Call as this agent")
    .option("--debug", "Show the stack trace of an error");
}

/** The words that are neither flags nor the value of `--as`. The first one or two name the command. */
export function bareWords(words: readonly string[]): string[] {
  return words.filter((word, index) => !word.startsWith("-") && words[index - 1] !== AS);
}
