// The commander program for one call.
import { Command } from "commander";
import { COLUMNS } from "../render/text/width.ts";
import { GROUPS, TOPIC_SUMMARIES } from "./catalogue.ts";
import type { CliCommand } from "./command.ts";

export type Dispatch = (command: CliCommand, parsed: Command) => Promise<void>;

/** `onParse` hears of each command that parsing enters, so that an error can point to the right help. */
export async function buildProgram(
  words: readonly string[],
  dispatch: Dispatch,
  onParse: (command: Command) => void,
): Promise<Command> {
  const root = new Command("waysign")
    .description("Shared memory for coding agents that work side by side in git worktrees.")
    .enablePositionalOptions()
    .exitOverride()
    .helpCommand(false)
    .helpOption("-h, --help", "Show help")
    .configureHelp({ helpWidth: COLUMNS, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeErr: () => {}, outputError: () => {} });
  withCommonOptions(root).hook("preSubcommand", (_, next) => onParse(next));

  const called = GROUPS.filter((group) => group.words.includes(words[0] ?? ""));
  for (const group of called.length > 0 ? called : GROUPS) {
    root.commandsGroup(group.title);
    const { commands } = await group.load();
    // Declaring a command costs time, so its siblings are left out where they cannot be meant.
    const wanted = commands.filter(({ name }) => called.length === 0 || name.split(" ")[0] === words[0]);
    for (const command of wanted) add(root, command, dispatch, onParse);
  }
  return root;
}

function add(
  root: Command,
  command: CliCommand,
  dispatch: Dispatch,
  onParse: (command: Command) => void,
): void {
  const [first = "", second] = command.name.split(" ");
  const parent = second ? topic(root, first, onParse) : root;
  const declared = parent
    .command(second ?? first, { hidden: command.hidden })
    .description(command.summary)
    .addHelpText("after", `\nExample:\n  waysign ${command.example}`)
    .action(() => dispatch(command, declared));
  command.declare?.(declared);
  withCommonOptions(declared);
}

function topic(root: Command, name: string, onParse: (command: Command) => void): Command {
  const known = root.commands.find((command) => command.name() === name);
  if (known) return known;
  const created = root.command(name).description(TOPIC_SUMMARIES[name] ?? "");
  return withCommonOptions(created).hook("preSubcommand", (_, next) => onParse(next));
}

function withCommonOptions(command: Command): Command {
  return command
    .option("--json", "Print one JSON document")
    .option("--as <name>", "Call as this agent")
    .option("--debug", "Show the stack trace of an error");
}
