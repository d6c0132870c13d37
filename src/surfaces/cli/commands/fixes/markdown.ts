import { plural } from "../../../../core/text/text.ts";
import { markdownExport } from "../../../../fixes/errkb/operations/export.ts";
import { markdownImport } from "../../../../fixes/errkb/operations/import.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";
import { readText } from "../../read-text.ts";

export const commands: CliCommand[] = [
  operationCommand(markdownImport, {
    example: "markdown import ERRORS.md",
    supplied: {
      key: "markdown",
      declare: (command) => command.argument("<file>", "The ERRORS.md; - is stdin"),
      read: ({ arguments: [file] }) => readText(String(file)),
    },
    render: ({ imported, unchanged }) =>
      `Imported ${plural(imported, "entry", "entries")}. ${unchanged} had nothing new.`,
  }),
  operationCommand(markdownExport, {
    example: "markdown export > ERRORS.md",
    render: ({ markdown }) => markdown,
  }),
];
