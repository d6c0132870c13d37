// Builds the commander program for one call, with only the commands that the call's first word can mean.

import { Command, CommanderError } from "commander";
import { EXIT } from "../../core/errors.ts";
import { expectShortRun } from "../../core/startup/tuning.ts";
import { COLUMNS } from "../../core/terminal/width.ts";
import { GROUPS, PARENT_SUMMARIES } from "./catalogue.ts";
import type { CliCommand } from "./command.ts";
import { bareWords, HELP_OPTION, withCommonOptions } from "./common-options.ts";

export const UNKNOWN_COMMAND = "commander.unknownCommand";

export type Dispatch = (command: CliCommand, parsed: Command) => Promise<void>;

/**
 * `onParse` is called with each command that parsing enters, so that an error can point to the right help.
 */
export async function buildProgram(
  words: readonly string[],
  dispatch: Dispatch,
  onParse: (command: Command) => void,
): Promise<Command> {
  const root = new Command("waysign")
    .enablePositionalOptions()
    .exitOverride()
    .helpCommand(false)
    .helpOption(...HELP_OPTION)
    .configureHelp({ helpWidth: COLUMNS, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeErr: () => {}, outputError: () => {} });
  withCommonOptions(root).hook("preSubcommand", (_, next) => onParse(next));

  const [first] = bareWords(words);
  const groups = GROUPS.filter((group) => first === undefined || group.words.includes(first));
  // Commander would answer a typo such as `waysign statsu --help` with general help, as if nothing were
  // wrong.
  if (groups.length === 0) throw new CommanderError(EXIT.badInput, UNKNOWN_COMMAND, "unknown command");
  if (groups.every(({ isQuick }) => isQuick)) expectShortRun();
  const loaded = await Promise.all(groups.map((group) => group.load()));
  // Declaring a command takes time, so the others in the same file are left out.
  const wanted = loaded
    .flatMap(({ commands }) => commands)
    .filter(({ name }) => first === undefined || name.split(" ")[0] === first);
  for (const command of wanted) add(root, command, dispatch, onParse);
  if (first !== undefined && Object.hasOwn(PARENT_SUMMARIES, first))
    parentCommand(root, first, onParse).addHelpText("after", examplesOf(wanted));
  return root;
}

function add(
  root: Command,
  command: CliCommand,
  dispatch: Dispatch,
  onParse: (command: Command) => void,
): void {
  const [first = "", second] = command.name.split(" ");
  const parent = second ? parentCommand(root, first, onParse) : root;
  const declared = parent
    .command(second ?? first, { hidden: command.hidden })
    .description(command.summary)
    .addHelpText("after", examplesOf([command]))
    .action(() => dispatch(command, declared));
  command.declare?.(declared);
  withCommonOptions(declared);
}

function parentCommand(root: Command, name: string, onParse: (command: Command) => void): Command {
  const known = root.commands.find((command) => command.name() === name);
  if (known) return known;
  const created = root
    .command(name)
    .description(PARENT_SUMMARIES[name] ?? "")
    .helpCommand(false);
  return withCommonOptions(created).hook("preSubcommand", (_, next) => onParse(next));
}

function examplesOf(commands: readonly CliCommand[]): string {
  const examples = commands.flatMap(({ example, hidden }) =>
    hidden && commands.length > 1 ? [] : `  waysign ${example}`,
  );
  return `\n${examples.length > 1 ? "Examples" : "Example"}:\n${examples.join("\n")}`;
}
