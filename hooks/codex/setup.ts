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
  waiterItem,
} from "../shared/setup-entries.ts";
import { codex as adapter, dialect } from "./adapter.ts";

/** Codex allows these events no more time than this. */
const SHORT_TIMEOUT = { events: ["SessionEnd", "Interrupt"], seconds: 3 };

export const codex: HostSetup = {
  name: adapter.name,
  title: "Codex",
  programs: ["codex"],
  userFolder: (env, home) => env.CODEX_HOME || join(home, ".codex"),

  entries(target) {
    const folder = hostFolder(target, ".codex");
    const hooks = Object.keys(dialect.events).map((event) => {
      const timeout = SHORT_TIMEOUT.events.includes(event) ? SHORT_TIMEOUT.seconds : TIMEOUT_SECONDS;
      return hookItem(
        join(folder, "hooks.json"),
        event,
        hookGroup(hookCommand(target, adapter, event), { timeout }),
      );
    });
    const waiter = waiterItem(join(folder, "hooks.json"), "Stop", target.waiterLine, { async: true });
    const server = { ...target.mcp, env_vars: target.variables };
    return [
      ...hooks,
      waiter,
      serverKey(join(folder, "config.toml"), "mcp_servers", server),
      commonSkills(target),
    ];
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
