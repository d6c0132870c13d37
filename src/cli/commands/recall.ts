import { EXIT } from "../../base/errors.ts";
import { STDIN } from "../../base/input.ts";
import { parseEventFile } from "../../operations/memory/event-file.ts";
import { explain } from "../../operations/memory/explain.ts";
import { noOutput, recall, search } from "../../operations/memory/recall.ts";
import { hasUsableFix, type Packet } from "../../recall/packet.ts";
import { renderExplained, renderPacket } from "../../render/recall.ts";
import type { CliCommand, Invocation } from "../command.ts";
import { operationCommand } from "../operation-command.ts";
import { readText } from "../read-text.ts";

/** "Could not search" is never reported as "no match". */
function exitCodeOf(packet: Packet, isFound: boolean): number {
  if (hasUsableFix(packet)) return EXIT.ok;
  if (packet.mode === "degraded") return EXIT.unavailable;
  return isFound ? EXIT.ok : EXIT.notFound;
}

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
    render: renderPacket,
    exitCode: (packet) => exitCodeOf(packet, false),
  }),
  operationCommand(search, {
    example: "search TS2307",
    positional: ["query"],
    render: renderPacket,
    exitCode: (packet) => exitCodeOf(packet, packet.matches.length > 0),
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
