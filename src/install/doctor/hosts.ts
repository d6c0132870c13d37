// Checks for each host that waysign's hooks are installed, can start, and have fired.
import { existsSync } from "node:fs";
import type { HostSetup } from "../../../hooks/setup.ts";
import { SETUPS } from "../../../hooks/setups.ts";
import { HOST_TIMEOUT_MS } from "../../../hooks/shared/contract.ts";
import { launcherPath } from "../../core/system/launchers.ts";
import { isOnPath, runProgram } from "../../core/system/program.ts";
import { formatAge, isoTime } from "../../core/time/duration.ts";
import { isDisabledByVariable, switchState } from "../../core/workspace/switch.ts";
import { readTextFile } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { changesOf } from "../init/change.ts";
import {
  connectionOf,
  type HostConnection,
  type InstallScope,
  isConnected,
  isInstalled,
} from "../init/hosts.ts";
import { PreexistingEmpties } from "../init/preexisting-empties.ts";
import { type CheckResult, type DoctorCheck, degraded, failed, note, ok, runCheck } from "./check.ts";

/** When a hook last fired, by host name. Undefined if the board cannot be read. */
export type LastHookTimes = ReadonlyMap<string, number> | undefined;

/** One check for each host that is installed, or whose hooks have fired on this board. */
export async function checkHosts(workspace: Workspace, lastHookTimes: LastHookTimes): Promise<DoctorCheck[]> {
  const empties = new PreexistingEmpties(workspace.folders);
  const scopes: InstallScope[] = workspace.repository ? ["user", "project"] : ["user"];
  const connectionsOf = (host: HostSetup): HostConnection[] =>
    scopes.map((scope) => connectionOf(workspace, host, scope, empties));
  const present = SETUPS.filter((host) => isInstalled(workspace, host) || lastHookTimes?.has(host.name));
  if (present.length === 0)
    return [{ name: "hosts", ...note("No host was found.", "Name yours with `waysign init --host`.") }];
  return Promise.all(
    present.map((host) =>
      runCheck(host.name, "degraded", () => {
        const connected = connectionsOf(host).filter(isConnected);
        const faults = connected.flatMap((connection) => faultOf(workspace, connection, empties) ?? []);
        return faults[0] ?? describeConnection(workspace, host, connected, lastHookTimes);
      }),
    ),
  );
}

function faultOf(
  workspace: Workspace,
  { host, site, files }: HostConnection,
  empties: PreexistingEmpties,
): CheckResult | undefined {
  const runInit = `Run \`waysign init --host ${host.name}${site.scope === "project" ? " --project" : ""}\`.`;
  const [change] = files.flatMap((file) => changesOf(file, "install", empties));
  if (change) return degraded(`Missing or out of date: the ${change.purpose} in ${change.path}`, runInit);
  const silencing = files.find(({ path }) => host.hooksOff?.test(readTextFile(path).text ?? ""));
  if (silencing)
    return degraded(
      `${silencing.path} turns all hooks off.`,
      "Take that setting out, if you want waysign's.",
    );
  if (site.scope === "user")
    return hookStarts(workspace) ? undefined : failed("Its hooks' launcher does not start waysign.", runInit);
  if (isOnPath("waysign-hook", workspace.caller.env)) return undefined;
  return failed(
    "This project's hooks call waysign-hook, which is not on PATH.",
    "Install waysign as a global command.",
  );
}

/** Runs the launcher without a host's name, which is harmless: the hook then only prints its usage. */
function hookStarts({ folders, caller }: Workspace): boolean {
  const launcher = launcherPath(folders, "waysign-hook");
  return (
    existsSync(launcher) &&
    runProgram(launcher, [], { env: caller.env, timeout: HOST_TIMEOUT_MS }).status === 0
  );
}

/**
 * The result for a host with nothing broken: where it is connected, whether waysign is on, and the last hook.
 */
function describeConnection(
  workspace: Workspace,
  host: HostSetup,
  connected: readonly HostConnection[],
  lastHookTimes: LastHookTimes,
): CheckResult {
  const [first] = connected;
  const firedAtMs = lastHookTimes?.get(host.name);
  const unfired = lastHookTimes
    ? "No hook has fired here yet."
    : "The board cannot tell when a hook last fired.";
  const fired = firedAtMs === undefined ? unfired : `A hook last fired ${formatAge(isoTime(firedAtMs))}.`;
  if (!first)
    return note(
      `${host.title} is not connected by init. ${fired}`,
      `Run \`waysign init --host ${host.name}\`.`,
    );

  const places = connected.map(({ site }) => (site.scope === "user" ? "your settings" : "this project"));
  const found = `${host.title} is connected in ${places.join(" and ")}.`;
  const state = switchState(workspace.repository);
  if (isDisabledByVariable(workspace.caller.env))
    return note(`${found} WAYSIGN_DISABLE turns it off.`, "Unset that variable.");
  if (!workspace.repository) return ok(found);
  if (state === "off" || (state === "unset" && connected.every(({ site }) => site.scope === "user")))
    return note(`${found} waysign is not on in this repository.`, "Run `waysign on`.");
  if (firedAtMs !== undefined || !lastHookTimes) return ok(`${found} ${fired}`);
  return note(
    `${found} ${fired}`,
    "Start a new session. If that stays so, see the steps that `waysign init --dry-run` prints.",
  );
}
