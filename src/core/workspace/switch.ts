// `waysign on` and `off`: whether hooks, capture and the MCP tools act in a repository. The state is a file
// beside the board's folder, so that it works when the board or the settings are broken, and so that a
// sandboxed agent that may write the board cannot change it.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, writeOrExplain } from "../files/files.ts";
import type { Env } from "../files/paths.ts";
import type { Repository } from "../git/repository.ts";

export type SwitchState = "on" | "off" | "unset";

const FORMAT = 1;

export const switchFile = ({ commonDir }: Repository): string => join(commonDir, "waysign-switch.json");

/** A file that cannot be understood counts as off. */
export function switchState(repository: Repository | undefined): SwitchState {
  if (!repository || !existsSync(switchFile(repository))) return "unset";
  return readJsonFile<{ on?: unknown } | null>(switchFile(repository))?.on === true ? "on" : "off";
}

export function setSwitch(repository: Repository, state: SwitchState): void {
  if (state === "unset") rmSync(switchFile(repository), { force: true });
  else writeOrExplain(switchFile(repository), `${JSON.stringify({ version: FORMAT, on: state === "on" })}\n`);
}

export function isDisabledByVariable(env: Env): boolean {
  return !["", "0", "false"].includes(env.WAYSIGN_DISABLE?.trim().toLowerCase() ?? "");
}

/**
 * Whether waysign acts here. Hooks that are installed for all of a user's repositories pass `needsOn`, and
 * act only after `init` or `on`.
 */
export function isActive(env: Env, repository: Repository | undefined, { needsOn = false } = {}): boolean {
  const state = switchState(repository);
  return !isDisabledByVariable(env) && (needsOn ? state === "on" : state !== "off");
}
