// Finds the process of the host that has called the hook. When that process dies, its agent's claims are
// freed.
import type { ProcessIdentity } from "../../../../coord/runtime.ts";
import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import type { Env } from "../../../core/files/paths.ts";
import { identityOf } from "../../../core/system/machine.ts";
import { ancestors, processTable } from "../../../core/system/processes.ts";

const SHELL = /^-?((ba|da|z|k|a|c|tc|fi)?sh|busybox|env|timeout|pwsh|powershell|cmd|waysign-hook.*)(\.exe)?$/;

/**
 * Prefers the PID that the host states in its payload or in a variable, since a launcher may stand between
 * the host and the hook. Otherwise it takes the nearest ancestor that is not a shell. On a system without
 * /proc this runs `ps`.
 */
export function hostProcess(
  host: HostAdapter,
  { pid }: Pick<HostEvent, "pid">,
  env: Env,
): ProcessIdentity | undefined {
  const { pidVariable, hasUnknownParent } = host;
  const ancestry = hasUnknownParent ? [] : ancestors();
  const entry =
    (pid === undefined ? undefined : processTable(pid)) ??
    ancestry.find((ancestor) => pidVariable && String(ancestor.pid) === env[pidVariable]) ??
    ancestry.find(({ program }) => !SHELL.test(program));
  return entry && identityOf(entry);
}
