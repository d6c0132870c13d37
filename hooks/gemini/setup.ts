import { join } from "node:path";
import type { HostSetup } from "../setup.ts";
import { HOST_TIMEOUT_MS } from "../shared/contract.ts";
import {
  commonSkills,
  hookCommand,
  hookGroup,
  hookItem,
  hostFolder,
  serverKey,
} from "../shared/setup-entries.ts";
import { gemini as adapter, dialect } from "./adapter.ts";

export const gemini: HostSetup = {
  name: adapter.name,
  title: "Gemini CLI",
  programs: ["gemini"],
  userFolder: (env, home) => join(env.GEMINI_CLI_HOME || home, ".gemini"),

  entries(target) {
    const file = join(hostFolder(target, ".gemini"), "settings.json");
    const hooks = Object.keys(dialect.events).map((event) => {
      const group = hookGroup(hookCommand(target, adapter, event), {
        name: "waysign",
        timeout: HOST_TIMEOUT_MS,
      });
      return hookItem(file, event, group);
    });
    return [...hooks, serverKey(file, "mcpServers", target.mcp), commonSkills(target)];
  },

  steps: () => [
    { text: "Trust each worktree's folder when it asks, or once the folder that holds them all." },
  ],
};
