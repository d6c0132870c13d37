// The help pages that list commands. A single command's help comes from its schema, through commander.
import { paint } from "../../../core/terminal/colour.ts";
import { lines, sections, wrap } from "../../../core/terminal/layout.ts";
import { DAILY, TOPIC_NAMES, TOPICS, type Topic } from "../topics.ts";
import { firstWords, type ListedCommand, listedCommands } from "./listing.ts";

const NAME_COLUMNS = 13;
const EXAMPLE_COLUMNS = 32;
const USAGE = "Usage: waysign COMMAND [--json] [--as NAME] [--debug]";
const COMMAND_HELP = "`waysign COMMAND --help` gives a command's arguments and an example.";

/** `waysign --help` */
export function overview(): string {
  return sections(
    USAGE,
    lines(
      "Shared memory for coding agents that work side by side in git worktrees.",
      "New here? `waysign demo` shows it at work, and `waysign init` sets it up.",
    ),
    lines(
      paint("bold", "Every day:"),
      ...DAILY.map(([example, purpose]) => `  waysign ${example.padEnd(EXAMPLE_COLUMNS)}${purpose}`),
    ),
    lines(
      paint("bold", "More commands, with `waysign help TOPIC`:"),
      ...TOPIC_NAMES.map((topic) => row(topic, `${TOPICS[topic].title}: ${TOPICS[topic].about}`)),
    ),
    lines("`waysign help --all` lists every command.", COMMAND_HELP),
  );
}

/** `waysign help TOPIC`, and with all topics `waysign help --all`. */
export async function commandList(topics: readonly Topic[]): Promise<string> {
  const commands = await listedCommands();
  return sections(USAGE, ...topics.map((topic) => topicSection(topic, commands)), COMMAND_HELP);
}

function topicSection(topic: Topic, commands: readonly ListedCommand[]): string {
  const { title, example } = TOPICS[topic];
  const words = firstWords(commands.filter((command) => command.topic === topic));
  return lines(
    paint("bold", `${title}:`),
    ...words.map(({ word, summary }) => row(word, summary)),
    paint("dim", `  $ waysign ${example}`),
  );
}

function row(name: string, text: string): string {
  return `  ${name.padEnd(NAME_COLUMNS)}${wrap(text, " ".repeat(2 + NAME_COLUMNS)).trimStart()}`;
}
