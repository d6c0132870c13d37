import { EXIT } from "../../base/errors.ts";
import { STDIN } from "../../base/input.ts";
import { list, show, stats } from "../../operations/memory/browse.ts";
import { parseEventFile } from "../../operations/memory/event-file.ts";
import { feedback, fix } from "../../operations/memory/fixes.ts";
import { recall } from "../../operations/memory/recall.ts";
import { record } from "../../operations/memory/record.ts";
import { describeTrust } from "../../recall/fix-view.ts";
import { hasUsableFix, type Packet } from "../../recall/packet.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";
import { readText } from "../read-text.ts";
import {
  renderFailure,
  renderFix,
  renderListing,
  renderPacket,
  renderRecorded,
  renderStats,
} from "../render/memory.ts";
import { lines } from "../terminal/layout.ts";

/** "Could not search" is never reported as "no match". */
function packetExitCode(packet: Packet): number {
  if (hasUsableFix(packet)) return EXIT.ok;
  return packet.mode === "degraded" ? EXIT.unavailable : EXIT.notFound;
}

export const commands: CliCommand[] = [
  operationCommand(recall, {
    example: 'recall --command "npm test" < failure.log',
    supplied: { key: "text", read: () => readText(STDIN) },
    render: renderPacket,
    exitCode: packetExitCode,
  }),
  operationCommand(fix, {
    example: 'fix 3f9a1c0b7d2e "Run npm ci in each new worktree"',
    positional: ["fingerprint", "text"],
    render: (result) =>
      lines(
        !result.changed && "This fix was already recorded. Its current version is:",
        renderFix(result.fix),
      ),
  }),
  operationCommand(feedback, {
    example: "feedback F-5c1e9b07a3d2f4 --outcome success",
    positional: ["fix"],
    render: (result) =>
      lines(
        !result.changed && "Your vote was already counted.",
        `Fix ${result.fix.id} has ${describeTrust(result.fix)}.`,
      ),
  }),
  operationCommand(show, {
    example: "show 3f9a1c0b7d2e",
    positional: ["fingerprint"],
    render: renderFailure,
  }),
  operationCommand(list, { example: "list --kind fix", render: renderListing }),
  operationCommand(stats, { example: "stats", render: renderStats }),
  operationCommand(record, {
    example: "record --event failures.jsonl",
    supplied: {
      key: "events",
      declare: (command) =>
        command.requiredOption("--event <file>", "One event, an array or JSON Lines; - is stdin"),
      read: ({ options }) => parseEventFile(readText(String(options.event))),
    },
    render: renderRecorded,
  }),
];
