// The process of the host that has called the hook.
import type { ProcessIdentity } from "../../../../coord/surroundings.ts";
import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import type { Env } from "../../../core/files/paths.ts";
import { identityOf } from "../../../core/system/machine.ts";
import { ancestors, processTable } from "../../../core/system/processes.ts";

const SHELL = /^-?((ba|da|z|k|a|c|tc|fi)?sh|busybox|env|timeout|pwsh|powershell|cmd|waysign-hook.*)(\.exe)?$/;

/**
 * The one that the host names, since a launcher may stand between. Else the nearest ancestor that is no shell.
 * Without /proc this starts `ps`.
 */
export function hostProcess(host: HostAdapter, { pid }: HostEvent, env: Env): ProcessIdentity | undefined {
  const { pidVariable, hasUnknownParent } = host;
  const line = hasUnknownParent ? [] : ancestors();
  const entry =
    (pid === undefined ? undefined : processTable(pid)) ??
    line.find((ancestor) => pidVariable && String(ancestor.pid) === env[pidVariable]) ??
    line.find(({ program }) => !SHELL.test(program));
  return entry && identityOf(entry);
}
