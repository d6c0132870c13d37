// Turns commander's errors into waysign's, with a cause and a next step.
import type { Command, CommanderError } from "commander";
import { WaysignError } from "../../core/errors.ts";
import { clip, listed, oneLine } from "../../core/text/text.ts";
import { callerRedactor } from "../../core/workspace/workspace.ts";
import { bareWords } from "./common-options.ts";
import { type ListedCommand, listedCommands } from "./help/listing.ts";
import { suggestCommands } from "./help/suggest.ts";
import { UNKNOWN_COMMAND } from "./program.ts";

const CAUSE_CHARS_MAX = 300;
const LACKING = ["commander.missingArgument", "commander.missingMandatoryOptionValue"];
const HINTS: Record<string, string> = {
  "commander.excessArguments": "Put text of several words in quotes. ",
  "commander.unknownOption": "If that is your text, put -- before it. ",
};

/** `entered` is the innermost command that parsing reached. */
export async function usageError(
  error: CommanderError,
  entered: Command | undefined,
  words: readonly string[],
): Promise<WaysignError> {
  const path = [entered?.parent?.parent, entered?.parent, entered].flatMap((part) => part?.name() ?? []);
  const help = `See \`${path.join(" ") || "waysign"} --help\`.`;
  // `config` is a command and also has subcommands, so an extra word after it is a misspelt subcommand.
  const isStray = error.code === "commander.excessArguments" && Boolean(entered?.commands.length);
  if (error.code === UNKNOWN_COMMAND || isStray)
    return unknownCommand(bareWords(words), Math.max(1, path.length), help);

  const command = LACKING.includes(error.code) ? await commandAt(path.slice(1)) : undefined;
  const choices = entered?.createHelp().visibleCommands(entered) ?? [];
  const cause =
    error.code === "commander.help"
      ? `\`${path.join(" ")}\` needs one of: ${choices.map((choice) => choice.name()).join(", ")}`
      : error.message.replace(/^error: /, "");
  // The hint to put `--` before text would mislead if commander has recognised a misspelt flag.
  const hint = cause.includes("Did you mean") ? "" : (HINTS[error.code] ?? "");
  const example = command ? `For example: \`waysign ${command.example}\`. ` : "";
  return new WaysignError("bad_input", { message: asSentence(cause), next: hint + example + help });
}

async function commandAt(path: readonly string[]): Promise<ListedCommand | undefined> {
  return (await listedCommands(path[0])).find(({ name }) => name === path.join(" "));
}

async function unknownCommand(typed: string[], wordCount: number, help: string): Promise<WaysignError> {
  const names = (await listedCommands()).map(({ name }) => name);
  const suggestions = suggestCommands(typed, names).map((name) => `\`waysign ${name}\``);
  return new WaysignError("bad_input", {
    message: asSentence(`there is no command \`${typed.slice(0, wordCount).join(" ")}\``),
    next: suggestions.length > 0 ? `Did you mean ${listed(suggestions, "or")}?` : help,
  });
}

/** Commander's message repeats what was typed, which may be a secret, so it is redacted. */
function asSentence(cause: string): string {
  const text = clip(oneLine(callerRedactor(process.env)(cause)), CAUSE_CHARS_MAX);
  return text.replace(/(?<![.?)])$/, ".").replace(/^[a-z]/, (letter) => letter.toUpperCase());
}
