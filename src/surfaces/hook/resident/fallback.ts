// Claude Code shows an error at each tool call whose hook it cannot send to the MCP server, has no fallback of its
// own, and restarts a dead server only once in a session. But it notices changes to its settings at once. So a
// session's server is checked at each prompt and when it ends, and while any session lacks one, the tool hooks in
// the user's settings name the program.

import { spawn } from "node:child_process";
import type { ProcessIdentity } from "../../../../coord/runtime.ts";
import { claude } from "../../../../hooks/claude/adapter.ts";
import { SERVER_ENDED } from "../../../../hooks/shared/contract.ts";
import { waysignFolders } from "../../../core/files/paths.ts";
import { launcherPath } from "../../../core/system/launchers.ts";
import { markUnserved, serverState, sweepResidents, unservedHosts } from "../../../core/system/residents.ts";
import type { Caller } from "../../../core/workspace/workspace.ts";
import { logFault } from "../hook-faults.ts";
import { SERVER_CHECK } from "../limits.ts";

/** It also acts where waysign is off, since the user's hooks fire in every folder. It never throws. */
export async function fallBackUnlessServed(host: ProcessIdentity, { cwd, env }: Caller): Promise<void> {
  try {
    const folders = waysignFolders(env, cwd);
    const wasPaused = unservedHosts(folders).length > 0;
    const state = await serverState(folders, host, { ...SERVER_CHECK, ...(wasPaused && { startMs: 0 }) });
    const isUnserved = state === "absent" || state === "hung";
    if (isUnserved) markUnserved(folders, { host, state });
    else sweepResidents(folders, host);
    if (isUnserved || wasPaused)
      await (await import("../../../install/init/tool-hooks.ts")).renewToolHooks({ cwd, env });
  } catch (error) {
    logFault(error, env, claude.name);
  }
}

/** `read` returns when the server's end closes the pipe. The pause lets the host end too, or start a new server. */
const WATCHDOG = 'read -r _; sleep 1; kill -0 "$0" && exec "$@"';

/**
 * Leaves a shell waiting, which has the check made if this server ends in any way while its host goes on. It does so
 * even with `hooks.resident` off, since that may be turned on while the session lasts.
 */
export function checkAfterOwnEnd(host: ProcessIdentity, { cwd, env }: Caller): void {
  const check = [launcherPath(waysignFolders(env, cwd), "waysign-hook"), SERVER_ENDED, JSON.stringify(host)];
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, String(host.pid), ...check], {
    cwd: "/",
    env,
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  watchdog.on("error", () => {}).unref();
}
