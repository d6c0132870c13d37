import { replay } from "../../operations/memory/replay.ts";
import { renderReplay } from "../../render/replay.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(replay, {
    example: "replay ~/.claude/projects --keep",
    positional: ["paths"],
    render: renderReplay,
  }),
];
