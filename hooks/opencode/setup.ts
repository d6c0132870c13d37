import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HostSetup, SetupTarget } from "../setup.ts";
import { commonSkills, hostFolder, serverKey } from "../shared/setup-entries.ts";
import { opencode as adapter } from "./adapter.ts";

export const opencode: HostSetup = {
  name: adapter.name,
  title: "OpenCode",
  programs: ["opencode"],
  userFolder: (env, home) => join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),

  entries: (target) => [
    { kind: "plugin", file: join(hostFolder(target, ".opencode"), "plugins/waysign.js") },
    serverKey(settingsFile(target), "mcp", {
      type: "local",
      command: [target.mcp.command, ...target.mcp.args],
    }),
    commonSkills(target),
  ],

  steps: () => [],
};

/**
 * OpenCode reads both opencode.json and opencode.jsonc. The second is used only if it is the only one there.
 */
function settingsFile({ scope, root, userFolder }: SetupTarget): string {
  const plain = join(scope === "user" ? userFolder : root, "opencode.json");
  return !existsSync(plain) && existsSync(`${plain}c`) ? `${plain}c` : plain;
}
