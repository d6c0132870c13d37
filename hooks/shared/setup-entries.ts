// The entries that several hosts spell alike.
import { join } from "node:path";
import type { HostAdapter, Payload } from "../event.ts";
import type { Entry, SharedEntry, Site } from "../setup.ts";
import { CANNOT_START, HOST_TIMEOUT_MS, NO_NEWS } from "./contract.ts";

export const TIMEOUT_SECONDS = HOST_TIMEOUT_MS / 1000;
export const SERVER_NAME = "waysign";

export function hostFolder({ scope, root, userFolder }: Site, nameInProject: string): string {
  return scope === "user" ? userFolder : join(root, nameInProject);
}

/** A missing program makes a shell exit with 127, which Gemini CLI takes for a denial. So the line cannot fail. */
export function hookCommand({ hookLine }: Site, host: HostAdapter, event: string): string {
  const trouble = host.toReply({ kind: "context", text: CANNOT_START }, { hook_event_name: event });
  const instead = event.toLowerCase() === "sessionstart" ? JSON.stringify(trouble) : NO_NEWS;
  return `${hookLine} 2>/dev/null || echo '${instead}'`;
}

export function hookItem(file: string, event: string, value: Payload): SharedEntry {
  return { kind: "item", file, path: ["hooks", event], value, purpose: "hooks" };
}

/** Without a matcher, a group is called for every tool. */
export function hookGroup(command: string, more: Payload): Payload {
  return { hooks: [{ type: "command", command, ...more }] };
}

export function serverKey(file: string, section: string, value: Payload): Entry {
  return { kind: "key", file, path: [section, SERVER_NAME], value, purpose: "MCP server" };
}

/** Every host but Claude Code reads this folder. */
export function commonSkills({ root }: Site): Entry {
  return { kind: "skills", file: join(root, ".agents/skills") };
}
