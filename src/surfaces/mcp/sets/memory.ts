import { list } from "../../../fixes/operations/show-and-list.ts";
import { stats } from "../../../fixes/operations/stats.ts";
import { renderListing } from "../../../fixes/render/fixes.ts";
import { renderStats } from "../../../fixes/render/stats.ts";
import { type McpTool, toolFor } from "../tool.ts";

export const tools: readonly McpTool[] = [
  toolFor(list, { effect: "reads", omit: ["project", "search", "only", "sort"], render: renderListing }),
  toolFor(stats, { effect: "reads", omit: ["project"], render: renderStats }),
];
