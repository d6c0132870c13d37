import { uninstall } from "../../../../install/uninstall/operations.ts";
import { renderUninstall } from "../../../../install/uninstall/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(uninstall, {
    example: "uninstall --delete-data",
    positional: ["repositories"],
    workspaceOptions: { ignoresSettings: true },
    render: renderUninstall,
  }),
];
