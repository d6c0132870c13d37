import { join } from "node:path";
import type { HostSetup, SetupTarget } from "../setup.ts";
import {
  hookCommand,
  hookGroup,
  hookItem,
  hostFolder,
  SERVER_NAME,
  serverKey,
  TIMEOUT_SECONDS,
  waiterItem,
} from "../shared/setup-entries.ts";
import { claude as adapter, dialect } from "./adapter.ts";

/**
 * The commands that the user is advised to allow. Allowing all of waysign would include `run`, which starts
 * any program.
 */
const HARMLESS_COMMANDS = [
  "status",
  "claim",
  "post",
  "done",
  "send",
  "inbox",
  "recall",
  "show",
  "fix",
  "feedback",
];

export const claude: HostSetup = {
  name: adapter.name,
  title: "Claude Code",
  programs: ["claude"],
  hooksOff: /"disableAllHooks"\s*:\s*true/,
  userFolder: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),

  entries(target) {
    const folder = hostFolder(target, ".claude");
    const hooks = Object.keys(dialect.events).map((event) => {
      const group = hookGroup(hookCommand(target, adapter, event), { timeout: TIMEOUT_SECONDS });
      return hookItem(join(folder, "settings.json"), event, group);
    });
    // A version that does not know `asyncRewake` still runs an `async` hook in the background.
    const waiters = ["SessionStart", "Stop"].map((event) =>
      waiterItem(join(folder, "settings.json"), event, target.waiterLine, { async: true, asyncRewake: true }),
    );
    return [
      ...hooks,
      ...waiters,
      serverKey(serversFile(target), "mcpServers", { type: "stdio", ...target.mcp }),
      { kind: "skills", file: join(folder, "skills") },
    ];
  },

  steps({ userFolder }) {
    const rules = [
      `mcp__${SERVER_NAME}`,
      ...HARMLESS_COMMANDS.map((command) => `Bash(waysign ${command}:*)`),
    ];
    return [
      {
        text: `To spare its prompts, add these to permissions.allow in ${join(userFolder, "settings.json")}`,
        lines: inRows(rules.map((rule) => JSON.stringify(rule))),
      },
    ];
  },
};

function serversFile({ scope, root, env }: SetupTarget): string {
  return scope === "project" ? join(root, ".mcp.json") : join(env.CLAUDE_CONFIG_DIR || root, ".claude.json");
}

function inRows(items: readonly string[]): string[] {
  return items
    .join(", ")
    .replace(/(.{1,72},) /g, "$1\n")
    .split("\n");
}
