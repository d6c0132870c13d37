// The MCP tools, in the sets that `mcp --tools` names. Approving, promoting, forgetting and restoring are for
// a person to do, and are in no set. Nor is `library add`, which reads any path and fetches any address.

import type { McpTool } from "./tool.ts";

const DEFAULT_SET = "default";
const EVERY_SET = "all";

/** A server lives as long as its session, so it loads only the sets that it offers. */
const TOOL_SETS: Record<string, () => Promise<{ tools: readonly McpTool[] }>> = {
  [DEFAULT_SET]: () => import("./sets/default.ts"),
  tasks: () => import("./sets/tasks.ts"),
  board: () => import("./sets/board.ts"),
  memory: () => import("./sets/memory.ts"),
  pitfalls: () => import("./sets/pitfalls.ts"),
  library: () => import("./sets/library.ts"),
  playbooks: () => import("./sets/playbooks.ts"),
  investigations: () => import("./sets/investigations.ts"),
};

export const SET_NAMES = [...Object.keys(TOOL_SETS), EVERY_SET];

/** The default set, and those that are named. */
export async function toolsOf(sets: readonly string[]): Promise<McpTool[]> {
  const wanted = Object.entries(TOOL_SETS).filter(
    ([name]) => name === DEFAULT_SET || sets.includes(name) || sets.includes(EVERY_SET),
  );
  const loaded = await Promise.all(wanted.map(([, load]) => load()));
  return loaded.flatMap(({ tools }) => tools);
}

/** The name of the set that has each tool, by the tool's name. */
export async function setsByTool(): Promise<Map<string, string>> {
  const sets = new Map<string, string>();
  for (const [name, load] of Object.entries(TOOL_SETS))
    for (const { definition } of (await load()).tools) sets.set(definition.name, name);
  return sets;
}
