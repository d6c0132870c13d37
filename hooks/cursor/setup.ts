import { join } from "node:path";
import type { HostSetup } from "../setup.ts";
import {
  commonSkills,
  hookCommand,
  hookItem,
  hostFolder,
  serverKey,
  TIMEOUT_SECONDS,
} from "../shared/setup-entries.ts";
import { cursor as adapter, EVENTS } from "./adapter.ts";

export const cursor: HostSetup = {
  name: adapter.name,
  title: "Cursor",
  programs: ["cursor", "cursor-agent"],
  userFolder: (_env, home) => join(home, ".cursor"),

  entries(target) {
    const folder = hostFolder(target, ".cursor");
    const hooks = Object.keys(EVENTS).map((event) => {
      // With its default limit, Cursor drops every follow-up after the fifth. No loop can arise without it,
      // since waysign keeps an agent going only once in a row.
      const limit = event === "stop" && { loop_limit: null };
      const hook = { command: hookCommand(target, adapter, event), timeout: TIMEOUT_SECONDS, ...limit };
      return { ...hookItem(join(folder, "hooks.json"), event, hook), skeleton: { version: 1 } };
    });
    return [...hooks, serverKey(join(folder, "mcp.json"), "mcpServers", target.mcp), commonSkills(target)];
  },

  steps: () => [{ text: "Enable the waysign server in its MCP settings, if it asks." }],
};
