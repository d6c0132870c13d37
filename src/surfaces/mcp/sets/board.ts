import { leave, register } from "../../../work/agents/operations.ts";
import { renderLeft, renderRegistered } from "../../../work/agents/render.ts";
import { conflicts } from "../../../work/radar/operations.ts";
import { renderConflicts } from "../../../work/radar/render.ts";
import { timeline } from "../../../work/timeline/operations.ts";
import { renderTimeline } from "../../../work/timeline/render.ts";
import { worktrees } from "../../../work/worktrees/operations.ts";
import { renderWorktrees } from "../../../work/worktrees/render.ts";
import { type McpTool, toolFor } from "../tool.ts";

const TIMELINE_ENTRIES = 40;

export const tools: readonly McpTool[] = [
  toolFor(conflicts, { effect: "reads", render: (result) => renderConflicts(result.conflicts) }),
  toolFor(worktrees, { effect: "reads", render: renderWorktrees }),
  toolFor(timeline, { effect: "reads", defaults: { limit: TIMELINE_ENTRIES }, render: renderTimeline }),
  toolFor(register, { effect: "adds", render: renderRegistered }),
  toolFor(leave, { effect: "overwrites", render: renderLeft }),
];
