import { done, release } from "../../../../work/tasks/operations/status-changes.ts";
import { renderDone, renderStatusChange } from "../../../../work/tasks/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(done, {
    example: 'done T-001 "Refunds work, with tests"',
    positional: ["task", "summary"],
    render: renderDone,
  }),
  operationCommand(release, {
    example: 'release T-001 "The schema is in, the API is not"',
    positional: ["task", "reason"],
    render: renderStatusChange,
  }),
];
