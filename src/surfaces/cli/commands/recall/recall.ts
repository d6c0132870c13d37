import { STDIN } from "../../../../core/files/input.ts";
import { parseEventFile } from "../../../../fixes/operations/event-file.ts";
import { explain } from "../../../../recall/operations/explain.ts";
import { noOutput, recall } from "../../../../recall/operations/recall.ts";
import { search } from "../../../../recall/operations/search.ts";
import { renderExplained, renderRecalled } from "../../../../recall/render.ts";
import { renderSearch } from "../../../../recall/render-search.ts";
import type { CliCommand, Invocation } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";
import { recallExitCode, searchExitCode } from "../../packet-exit-code.ts";
import { readText } from "../../read-text.ts";

function eventsToExplain({ options }: Invocation): unknown[] {
  if (options.event !== undefined) return parseEventFile(readText(String(options.event)));
  const output = readText(STDIN);
  if (!/\S/.test(output)) throw noOutput(explain.name);
  return [{ output }];
}

export const commands: CliCommand[] = [
  operationCommand(recall, {
    example: 'recall --command "npm test" < failure.log',
    supplied: { key: "text", read: () => readText(STDIN) },
    render: renderRecalled,
    exitCode: recallExitCode,
  }),
  operationCommand(search, {
    example: "search TS2307",
    positional: ["query"],
    render: renderSearch,
    exitCode: searchExitCode,
  }),
  operationCommand(explain, {
    example: "explain < failure.log",
    supplied: {
      key: "events",
      declare: (command) =>
        command.option("--event <file>", "Events as for `record`, in place of output on stdin"),
      read: eventsToExplain,
    },
    render: renderExplained,
  }),
];
