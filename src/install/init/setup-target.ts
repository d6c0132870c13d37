// The values from which a host's adapter makes its entries: where the programs are, and how to call them.
import { resolve } from "node:path";
import type { HostSetup, SetupTarget } from "../../../hooks/setup.ts";
import { IF_ON, WAIT } from "../../../hooks/shared/contract.ts";
import { homeFolder } from "../../core/files/paths.ts";
import { SETTING_ENTRIES } from "../../core/settings/settings.ts";
import { launcherPath, type Program } from "../../core/system/launchers.ts";
import { unservedHosts } from "../../core/system/residents.ts";
import { shellLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

const VARIABLES = [
  ...["WAYSIGN_HOME", "WAYSIGN_AGENT", "WAYSIGN_BOARD", "WAYSIGN_DISABLE"],
  ...SETTING_ENTRIES.flatMap(([, { variable }]) => variable ?? []),
];

export function setupTarget(workspace: Workspace, host: HostSetup, scope: SetupTarget["scope"]): SetupTarget {
  const { caller, folders, repository } = workspace;
  // A project's files are committed, so they name the program without a path on this machine.
  const program = (name: Program): string => (scope === "user" ? launcherPath(folders, name) : name);
  const flags = scope === "user" ? [IF_ON] : [];
  const hook = [program("waysign-hook"), host.name, ...flags];
  const home = homeFolder(caller.env);
  return {
    scope,
    root: scope === "user" ? home : workspace.requireRepository().worktree,
    userFolder: resolve(caller.cwd, host.userFolder(caller.env, home)),
    env: caller.env,
    hook,
    hookLine: shellLine(hook),
    waiterLine: shellLine([program("waysign-hook"), WAIT, host.name, ...flags]),
    resident: residentMode(workspace),
    mcp: { command: program("waysign"), args: ["mcp", ...flags] },
    variables: VARIABLES,
    board: repository && workspace.boardFolder,
  };
}

function residentMode({ config, folders }: Workspace): SetupTarget["resident"] {
  // Windows lacks the signal by which a prompt checks on its server.
  if (!config.settings["hooks.resident"] || process.platform === "win32") return "off";
  return unservedHosts(folders).length > 0 ? "paused" : "on";
}
