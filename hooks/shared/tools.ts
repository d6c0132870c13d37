// Builds a `HostTool` from the fields of a host's tool call.

import type { HostTool, Payload } from "../event.ts";
import { textOf, textsOf } from "./payload.ts";

/**
 * Matches a tool of waysign's MCP server, which hosts spell `mcp__waysign__claim`, `mcp_waysign_claim`,
 * `waysign_claim` or `waysign-claim`.
 */
const OWN_TOOL = /^(?:mcp_{1,2})?waysign(?:_{1,2}|-)(\w+)$/;
const PATCHED_PATH = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function shellTool(command: unknown, cwd?: unknown): HostTool {
  return typeof command === "string" ? { kind: "shell", command, cwd: textOf(cwd) } : { kind: "other" };
}

export function editTool(...paths: unknown[]): HostTool {
  return { kind: "edit", paths: textsOf(paths) };
}

/** An edit in the format of OpenAI's `apply_patch`. */
export function patchTool(patch: unknown): HostTool {
  const headers = [...(textOf(patch) ?? "").matchAll(PATCHED_PATH)];
  return { kind: "edit", paths: textsOf(headers.map(([, path]) => path?.trim())) };
}

export function namedTool(name: unknown, input: Payload): HostTool {
  const own = OWN_TOOL.exec(textOf(name) ?? "")?.[1];
  return own ? { kind: "waysign", name: own, input } : { kind: "other" };
}
