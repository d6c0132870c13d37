import { join } from "node:path";
import type { HostSetup } from "../setup.ts";
import { commonSkills, SERVER_NAME } from "../shared/setup-entries.ts";
import { dsh as adapter } from "./adapter.ts";

export const dsh: HostSetup = {
  name: adapter.name,
  title: "DeepSeek Harness",
  programs: ["dsh"],
  userFolder: (env, home) => env.DSH_HOME || join(home, ".dsh"),

  entries(target) {
    if (target.scope === "project") return [];
    const plugin = join(target.userFolder, "waysign-plugin.mjs");
    const server = { serverName: SERVER_NAME, transport: "stdio", ...target.mcp };
    const insert = [
      { id: "waysign-hook", name: plugin },
      { id: "waysign-mcp", name: "@deepseek-ai/dsh-mcp-client", config: server },
    ];
    const file = join(target.userFolder, "cordis.patch.yml");
    return [
      { kind: "plugin", file: plugin },
      { kind: "item", file, path: [], value: { insert }, purpose: "plugin and MCP server" },
      commonSkills(target),
    ];
  },

  steps: ({ scope }) =>
    scope === "project"
      ? [{ text: "It has no settings in a project. Each user runs `waysign init --host dsh`." }]
      : [],
};
