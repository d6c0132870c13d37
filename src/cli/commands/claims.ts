import { claim } from "../../operations/tasks/claim.ts";
import { done, release } from "../../operations/tasks/progress.ts";
import { renderClaim, renderDone, renderMoved } from "../../render/tasks.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(claim, {
    example: "claim --next --files 'src/pay/**'",
    positional: ["task"],
    variadic: ["files"],
    render: renderClaim,
  }),
  operationCommand(done, {
    example: 'done T-001 "Refunds work, with tests"',
    positional: ["task", "summary"],
    render: renderDone,
  }),
  operationCommand(release, {
    example: 'release T-001 "The schema is in, the API is not"',
    positional: ["task", "reason"],
    render: renderMoved,
  }),
];
