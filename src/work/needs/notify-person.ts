// Notifies the person outside the terminal that an agent needs them. It is off until a setting turns it on.

import { spawn } from "node:child_process";
import type { Agent, Need } from "../../../coord/agents/agent.ts";
import type { Config } from "../../core/settings/load.ts";
import { shellLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

const APPLE_SCRIPT = [
  "on run texts",
  "display notification (item 2 of texts) with title (item 1 of texts)",
  "end run",
];

/** The system's own program for notifications. Like the user's command, it takes a title and a body. */
const DESKTOP_COMMAND =
  process.platform === "darwin"
    ? shellLine(["osascript", ...APPLE_SCRIPT.flatMap((line) => ["-e", line])])
    : "notify-send --app-name=waysign";

/** The shell command that notifies the person, if they want that. */
export function notificationCommand({ settings }: Config): string | undefined {
  return settings["notify.command"] ?? (settings["notify.desktop"] ? DESKTOP_COMMAND : undefined);
}

/**
 * Starts the command, and does not wait for it, since an agent is waiting for this hook. The texts are passed
 * as arguments, so the shell never reads them, and neither can begin with a dash.
 */
export function notifyPerson({ config, caller }: Workspace, { name }: Agent, { kind, text }: Need): void {
  const command = notificationCommand(config);
  if (!command) return;
  const args = ["-c", `${command} "$@"`, "waysign", `${name} needs you`, `${kind}: ${text}`];
  spawn("/bin/sh", args, { env: caller.env, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
