import { replay } from "../../../../recall/replay/operations.ts";
import { renderReplay } from "../../../../recall/replay/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(replay, {
    example: "replay ~/.claude/projects --keep",
    positional: ["paths"],
    render: renderReplay,
  }),
];
