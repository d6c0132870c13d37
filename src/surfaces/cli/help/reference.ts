// Writes docs/commands.md and docs/settings.md, from the same definitions that the CLI, MCP and the service
// use.

import type { Argument, Option } from "commander";
import { MEANINGS } from "../../../core/settings/meanings.ts";
import { SETTING_ENTRIES, type Setting } from "../../../core/settings/settings.ts";
import { lines, sections } from "../../../core/terminal/layout.ts";
import { toolName } from "../../mcp/tool.ts";
import { setsByTool } from "../../mcp/tools.ts";
import { routeOf, SERVICE_OPERATIONS } from "../../service/operations.ts";
import { TOPIC_NAMES, TOPICS, type Topic } from "../topics.ts";
import { declared, firstWords, type ListedCommand, listedCommands } from "./listing.ts";

const HEAD = `# Commands

<!-- Written by \`npm run docs\` from the operations. Edit those, and not this file. -->

Every command also takes \`--json\`, \`--as NAME\`, \`--debug\` and \`--help\`. An [MCP tool](hosts.md#mcp) or an
[HTTP route](team.md) takes arguments and flags as fields, so \`--dry-run\` is \`dry_run\`. A tool leaves out those that
are a person's. Exit codes, settings and limits are in the [reference](reference.md).`;

const SETTINGS_HEAD = `# Settings

<!-- Written by \`npm run docs\` from src/core/settings. Edit that, and not this file. -->

The [reference](reference.md#settings) says where the files are, and which value wins.`;

/** The pages' texts, by their paths. */
export async function generatedPages(): Promise<Record<string, string>> {
  return { "docs/commands.md": await commandReference(), "docs/settings.md": settingsReference() };
}

function settingsReference(): string {
  const rows = SETTING_ENTRIES.map(([key, setting]) => {
    const [usual = "", variable = ""] = [setting.default, setting.variable].map((text) => text && code(text));
    return row(code(key), MEANINGS[key], prose(setting.form), usual, variable, allowedInProjectFile(setting));
  });
  const titles = ["Key", "Meaning", "Takes", "Default", "Variable", "In `.waysign.yaml`"];
  return `${sections(SETTINGS_HEAD, table(titles, rows))}\n`;
}

function allowedInProjectFile({ files, sticks }: Setting<unknown>): string {
  if (!files.includes("project")) return "No";
  if (!files.includes("user")) return "Only there";
  return sticks === undefined ? "Yes" : `Yes, but ${code(String(sticks))} in either file wins`;
}

async function commandReference(): Promise<string> {
  const all = await listedCommands();
  const sets = await setsByTool();
  const commandsOf = (topic: Topic): ListedCommand[] => all.filter((command) => command.topic === topic);
  const contents = TOPIC_NAMES.map((topic) => {
    const words = firstWords(commandsOf(topic)).map(({ word }) => code(word));
    return row(
      `[${titleOf(topic)}](#${titleOf(topic).toLowerCase().replaceAll(" ", "-")})`,
      words.join(", "),
    );
  });
  const chapters = TOPIC_NAMES.map((topic) =>
    sections(`## ${titleOf(topic)}`, ...commandsOf(topic).map((command) => entryOf(command, sets))),
  );
  return `${sections(HEAD, table(["Topic", "Commands"], contents), ...chapters)}\n`;
}

function entryOf(command: ListedCommand, sets: Map<string, string>): string {
  const { registeredArguments, options } = declared(command);
  const parameters = [
    ...registeredArguments.map((argument) => row(code(termOf(argument)), prose(argument.description))),
    ...options.map(optionRow),
  ];
  return sections(
    `### ${command.name}`,
    lines(prose(command.summary), ...otherSurfaces(command.name, sets.get(toolName(command.name)))),
    lines("```sh", `waysign ${command.example}`, "```"),
    parameters.length > 0 && table(["Takes", "Meaning"], parameters),
  );
}

function otherSurfaces(name: string, set: string | undefined): string[] {
  const offer = SERVICE_OPERATIONS.find(({ operation }) => operation.name === name);
  return [
    set && `MCP: ${code(toolName(name))}, in the set ${code(set)}.`,
    offer && `HTTP: ${code(`POST ${routeOf(offer)}`)}, with ${offer.needs} access.`,
  ].flatMap((sentence) => sentence ?? []);
}

function termOf(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? "..." : "");
  return argument.required ? `<${name}>` : `[${name}]`;
}

const optionRow = ({ flags, description, mandatory }: Option): string =>
  row(code(flags), prose(description) + (mandatory ? " (required)" : ""));

const titleOf = (topic: Topic): string => TOPICS[topic].title;
const code = (text: string): string => `\`${text}\``;
/** GitHub would take `<node>` for an HTML tag. */
const prose = (text: string): string => text.replaceAll("<", "&lt;");
const row = (...cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (titles: string[], rows: string[]): string =>
  lines(row(...titles), row(...titles.map(() => "---")), ...rows);
