import { join } from "node:path";
import type { HostSetup, SetupEntry, SetupTarget } from "../setup.ts";
import {
  commonServer,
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
    return [...hooks, ...waiters, serverOf(target), { kind: "skills", file: join(folder, "skills") }];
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

function serverOf(target: SetupTarget): SetupEntry {
  const common = commonServer(target);
  const userFile = join(target.env.CLAUDE_CONFIG_DIR || target.root, ".claude.json");
  return target.scope === "project" ? common : serverKey(userFile, "mcpServers", common.value);
}

function inRows(items: readonly string[]): string[] {
  return items
    .join(", ")
    .replace(/(.{1,72},) /g, "$1\n")
    .split("\n");
}
