import { join } from "node:path";
import type { HostSetup } from "../setup.ts";
import {
  commonSkills,
  hookCommand,
  hookGroup,
  hookItem,
  hostFolder,
  serverKey,
  TIMEOUT_SECONDS,
} from "../shared/setup-entries.ts";
import { codex as adapter, dialect } from "./adapter.ts";

/** Codex allows these events no more time than this. */
const HURRIED = { events: ["SessionEnd", "Interrupt"], seconds: 3 };

export const codex: HostSetup = {
  name: adapter.name,
  title: "Codex",
  programs: ["codex"],
  userFolder: (env, home) => env.CODEX_HOME || join(home, ".codex"),

  entries(site) {
    const folder = hostFolder(site, ".codex");
    const hooks = Object.keys(dialect.events).map((event) => {
      const timeout = HURRIED.events.includes(event) ? HURRIED.seconds : TIMEOUT_SECONDS;
      return hookItem(
        join(folder, "hooks.json"),
        event,
        hookGroup(hookCommand(site, adapter, event), { timeout }),
      );
    });
    const server = { ...site.mcp, env_vars: site.variables };
    return [...hooks, serverKey(join(folder, "config.toml"), "mcp_servers", server), commonSkills(site)];
  },

  steps({ scope, userFolder, board }) {
    const subject = scope === "project" ? "this project, and then waysign's hooks" : "waysign's hooks";
    const trust = {
      text: `Start it, and trust ${subject} under /hooks. Until then it skips them without a word.`,
    };
    if (!board) return [trust];
    const sandbox = {
      text: `Its sandbox keeps the waysign command from the board. Hooks and MCP tools work all the same. To open it, merge this into ${join(userFolder, "config.toml")}`,
      lines: ["[sandbox_workspace_write]", `writable_roots = [${JSON.stringify(board)}]`],
    };
    return [trust, sandbox];
  },
};
