import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HostSetup, SetupEntry, SetupTarget } from "../setup.ts";
import {
  commonServer,
  commonSkills,
  hookCommand,
  hookItem,
  SERVER_NAME,
  serverKey,
  TIMEOUT_SECONDS,
} from "../shared/setup-entries.ts";
import { copilot as adapter, EVENTS, PROJECT_HOOKS_FILE } from "./adapter.ts";
import { userFolder } from "./session-files.ts";

export const copilot: HostSetup = {
  name: adapter.name,
  title: "GitHub Copilot CLI",
  programs: ["copilot"],
  hooksOff: /"disableAllHooks"\s*:\s*true/,
  userFolder,

  entries(target) {
    const isForUser = target.scope === "user";
    const file = isForUser
      ? join(target.userFolder, "hooks/waysign.json")
      : join(target.root, PROJECT_HOOKS_FILE);
    const hooks = Object.keys(EVENTS).map((event) => {
      const hook = {
        type: "command",
        bash: hookCommand(target, adapter, event),
        timeoutSec: TIMEOUT_SECONDS,
      };
      return { ...hookItem(file, event, hook), skeleton: { version: 1 } };
    });
    return [...hooks, ...serversOf(target), commonSkills(target)];
  },

  steps: ({ scope }) => [
    ...(scope === "project"
      ? [{ text: "Trust each worktree's folder when it asks. Until then it skips the project's hooks." }]
      : []),
    { text: `To spare its prompts for waysign's tools, start it with --allow-tool=${SERVER_NAME}.` },
  ],
};

/**
 * In a project, Copilot CLI reads .github/mcp.json only if there is no .mcp.json. So where the project keeps
 * its servers in the former, creating the latter would turn them off.
 */
function serversOf(target: SetupTarget): SetupEntry[] {
  const common = commonServer(target);
  const serverIn = (file: string): SetupEntry => serverKey(file, "mcpServers", common.value);
  if (target.scope === "user") return [serverIn(join(target.userFolder, "mcp-config.json"))];
  const own = serverIn(join(target.root, ".github/mcp.json"));
  const existing = [common, own].filter(({ file }) => existsSync(file));
  return existing.length > 0 ? existing : [common];
}
