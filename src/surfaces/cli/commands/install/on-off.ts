import { wrap } from "../../../../core/terminal/layout.ts";
import { off, on } from "../../../../install/on-off/operations.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(on, {
    example: "on",
    workspaceOptions: { ignoresSettings: true },
    render: () =>
      wrap("waysign is on in this repository. Agents that are running get its MCP tools when they restart."),
  }),
  operationCommand(off, {
    example: "off",
    workspaceOptions: { ignoresSettings: true },
    render: () => "waysign is off in this repository. Its commands still work.",
  }),
];
