import { claim } from "../../../../work/tasks/operations/claim.ts";
import { renderClaim } from "../../../../work/tasks/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(claim, {
    example: "claim --next --files 'src/pay/**'",
    positional: ["task"],
    variadic: ["files"],
    skipsCheckpoint: true,
    render: renderClaim,
  }),
];
