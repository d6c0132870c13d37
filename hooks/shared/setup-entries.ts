// Builds the settings entries that have the same shape in several hosts.

import { join } from "node:path";
import type { HostAdapter, Payload } from "../event.ts";
import type { SetupEntry, SetupTarget, SharedEntry } from "../setup.ts";
import { CANNOT_START, EMPTY_REPLY, HOST_TIMEOUT_MS, WAITER_MS_MAX } from "./contract.ts";

export const TIMEOUT_SECONDS = HOST_TIMEOUT_MS / 1000;
export const SERVER_NAME = "waysign";

export function hostFolder({ scope, root, userFolder }: SetupTarget, nameInProject: string): string {
  return scope === "user" ? userFolder : join(root, nameInProject);
}

/**
 * The shell line that a host runs for an event. It never fails, because a missing program makes a shell exit
 * with 127, which Gemini CLI takes for a denial. If the hook cannot run, the line prints a reply itself.
 */
export function hookCommand({ hookLine }: SetupTarget, host: HostAdapter, event: string): string {
  const cannotStart = host.toReply({ kind: "context", text: CANNOT_START }, { hook_event_name: event });
  const instead = event.toLowerCase() === "sessionstart" ? JSON.stringify(cannotStart) : EMPTY_REPLY;
  return `${hookLine} 2>/dev/null || echo '${instead}'`;
}

export function hookItem(file: string, event: string, value: Payload): SharedEntry {
  return { kind: "item", file, path: ["hooks", event], value, purpose: "hooks" };
}

/** A group of hooks in a host's settings. It has no `matcher`, so the host calls it for every tool. */
export function hookGroup(command: string, more: Payload): Payload {
  return { hooks: [{ type: "command", command, ...more }] };
}

/** The hook that starts a waiter. `background` has the host's own keys for a hook that it does not wait for. */
export function waiterItem(file: string, event: string, command: string, background: Payload): SharedEntry {
  return hookItem(file, event, hookGroup(command, { ...background, timeout: WAITER_MS_MAX / 1000 }));
}

export function serverKey(file: string, section: string, value: Payload): SharedEntry {
  return { kind: "key", file, path: [section, SERVER_NAME], value, purpose: "MCP server" };
}

/** The server in a project's .mcp.json, which both Claude Code and Copilot CLI read. */
export function commonServer({ root, mcp }: SetupTarget): SharedEntry {
  return { ...serverKey(join(root, ".mcp.json"), "mcpServers", { type: "stdio", ...mcp }), isCommon: true };
}

/** Every host but Claude Code reads this folder. */
export function commonSkills({ root }: SetupTarget): SetupEntry {
  return { kind: "skills", file: join(root, ".agents/skills") };
}
