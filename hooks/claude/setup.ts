import { join } from "node:path";
import type { Payload } from "../event.ts";
import type { HostSetup, SetupEntry, SetupTarget } from "../setup.ts";
import { CHECK_SERVER } from "../shared/contract.ts";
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
import { TOOL_EVENTS, toolHook } from "./tool-hooks.ts";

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
    const hooks = Object.keys(dialect.events).map((event) =>
      hookItem(join(folder, "settings.json"), event, groupFor(target, event)),
    );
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

/** A project's hooks always run the program, since a teammate may not have allowed the project's MCP server. */
function groupFor(target: SetupTarget, event: string): Payload {
  const usesServer = target.scope === "user" && target.resident !== "off";
  const fields = TOOL_EVENTS[event];
  if (fields && usesServer && target.resident === "on") return toolHook(fields);
  const hookLine =
    usesServer && event === "UserPromptSubmit" ? `${target.hookLine} ${CHECK_SERVER}` : target.hookLine;
  return hookGroup(hookCommand({ ...target, hookLine }, adapter, event), { timeout: TIMEOUT_SECONDS });
}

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
