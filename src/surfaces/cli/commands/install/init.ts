import { init } from "../../../../install/init/operations.ts";
import { renderInit } from "../../../../install/init/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(init, {
    example: "init --host claude --host codex --dry-run",
    workspaceOptions: { ignoresSettings: true },
    render: renderInit,
  }),
];
