import { timeline } from "../../../../work/timeline/operations.ts";
import { renderTimeline } from "../../../../work/timeline/render.ts";
import { worktrees } from "../../../../work/worktrees/operations.ts";
import { renderWorktrees } from "../../../../work/worktrees/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(timeline, { example: "timeline --since 12h", render: renderTimeline }),
  operationCommand(worktrees, { example: "worktrees", render: renderWorktrees }),
];
