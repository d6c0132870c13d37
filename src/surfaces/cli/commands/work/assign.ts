import { assign, renderAssigned } from "../../../../work/leading/assign.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(assign, {
    example: "assign T-001 claude-pay",
    positional: ["task", "name"],
    render: renderAssigned,
  }),
];
