import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HostSetup, Site } from "../setup.ts";
import { commonSkills, hostFolder, serverKey } from "../shared/setup-entries.ts";
import { opencode as adapter } from "./adapter.ts";

export const opencode: HostSetup = {
  name: adapter.name,
  title: "OpenCode",
  programs: ["opencode"],
  userFolder: (env, home) => join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),

  entries: (site) => [
    { kind: "plugin", file: join(hostFolder(site, ".opencode"), "plugins/waysign.js") },
    serverKey(settingsFile(site), "mcp", { type: "local", command: [site.mcp.command, ...site.mcp.args] }),
    commonSkills(site),
  ],

  steps: () => [],
};

/** It reads both names. */
function settingsFile({ scope, root, userFolder }: Site): string {
  const plain = join(scope === "user" ? userFolder : root, "opencode.json");
  return !existsSync(plain) && existsSync(`${plain}c`) ? `${plain}c` : plain;
}
