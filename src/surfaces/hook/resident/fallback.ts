// Claude Code shows an error at each tool call whose hook it cannot send to the MCP server, and has no fallback of
// its own. But it notices changes to its settings at once. So each prompt checks on its session's server, and
// while any session lacks one, the tool hooks in the user's settings name the program.

import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import { type Env, waysignFolders } from "../../../core/files/paths.ts";
import { markUnserved, serverState, sweepResidents, unservedHosts } from "../../../core/system/residents.ts";
import { logFault } from "../hook-faults.ts";
import { SERVER_CHECK } from "../limits.ts";
import { hostProcess } from "../session/host-process.ts";

/** It also acts where waysign is off, since the user's hooks fire in every folder. It never throws. */
export async function fallBackUnlessServed(adapter: HostAdapter, event: HostEvent, env: Env): Promise<void> {
  try {
    const [folders, host] = [waysignFolders(env, event.cwd), hostProcess(adapter, event, env)];
    if (!host) return;
    const wasPaused = unservedHosts(folders).length > 0;
    const state = await serverState(folders, host, { ...SERVER_CHECK, ...(wasPaused && { startMs: 0 }) });
    const isUnserved = state === "absent" || state === "hung";
    if (isUnserved) markUnserved(folders, { host, state });
    else sweepResidents(folders, host);
    if (isUnserved || wasPaused)
      await (await import("../../../install/init/tool-hooks.ts")).renewToolHooks({ cwd: event.cwd, env });
  } catch (error) {
    logFault(error, env, adapter.name);
  }
}
