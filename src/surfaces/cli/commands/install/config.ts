import { EXIT } from "../../../../core/errors.ts";
import type { ResultOf } from "../../../../core/operations/operation.ts";
import { packageVersion } from "../../../../core/package.ts";
import { lines, sections, wrap } from "../../../../core/terminal/layout.ts";
import { printable } from "../../../../core/text/text.ts";
import { config, configSet, configUnset, type SettingView } from "../../../../install/config/operations.ts";
import { type CliCommand, print, printJson } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

function renderConfig({ settings, files, folders, knowledge_base: base }: ResultOf<typeof config>): string {
  const places = {
    "Your settings": files.user,
    "Your secrets": files.secrets,
    "Project settings": files.project,
    Board: folders.board,
    Data: folders.data,
    State: folders.state,
  };
  const { secret } = base;
  return sections(
    lines(
      wrap(`Knowledge base: ${base.address}`),
      secret &&
        wrap(
          `Its ${base.kind === "service" ? "token" : "password"} ${secret.is_set ? "is set, and can be changed" : "can be set"} in ${secret.variable}`,
        ),
    ),
    lines(...Object.entries(settings).map(([key, setting]) => settingLine(key, setting))),
    lines(...Object.entries(places).map(([name, path]) => path && `${name.padEnd(17)}${printable(path)}`)),
  );
}

const renderChanged = ({ key, setting }: ResultOf<typeof configSet>): string => settingLine(key, setting);

/** A list is shown with numbered entries, since `config unset --entry` takes those numbers. */
function settingLine(key: string, { value, source, is_list: isList, written }: SettingView): string {
  const entries = Object.values(isList ? written : {}).flatMap((own) =>
    own.map((entry, index) => wrap(`${index + 1}. ${entry.text} (${entry.source})`, "  ")),
  );
  const head = `${key}: ${value ?? "not set"}`;
  return entries.length > 0 ? lines(head, ...entries) : wrap(`${head} (${source})`);
}

/** Reads no settings, so that it answers whatever is broken. */
const version: CliCommand = {
  name: "version",
  summary: "Print waysign's version.",
  example: "version",
  async execute({ json }) {
    const facts = { version: packageVersion(), node: process.versions.node, platform: process.platform };
    await (json ? printJson(facts) : print(`waysign ${facts.version}`));
    return EXIT.ok;
  },
};

export const commands: CliCommand[] = [
  operationCommand(config, { example: "config", render: renderConfig }),
  operationCommand(configSet, {
    example: "config set board.stale_after 30m",
    positional: ["key", "value"],
    render: renderChanged,
  }),
  operationCommand(configUnset, {
    example: "config unset board.stale_after",
    positional: ["key"],
    render: renderChanged,
  }),
  version,
];
