import { type Agent, agentByHandle, agentByName, agentsInProcess } from "../../coord/agents/agent.ts";
import { addAgent, checkIn, type Presence } from "../../coord/agents/check-in.ts";
import type { ProcessIdentity } from "../../coord/surroundings.ts";
import type { HostAdapter, HostEvent } from "../../hooks/event.ts";
import type { Env } from "../base/paths.ts";
import { identityOf } from "../base/system/machine.ts";
import { ancestors } from "../base/system/processes.ts";
import { statedName, suggestedName } from "../workspace/agent-name.ts";
import { sessionHandle, whereabouts } from "../workspace/identity.ts";
import type { Workspace } from "../workspace/workspace.ts";

const SHELL = /^-?((ba|da|z|k|a|c|tc|fi)?sh|env|timeout|pwsh|powershell|cmd)(\.exe)?$/;

/** The agent of a hook's session, registered if it is new. */
export function sessionAgent(workspace: Workspace, host: HostAdapter, event: HostEvent): Agent {
  const { board, caller } = workspace;
  const name = statedName(workspace);
  const handle = sessionHandle(host.name, event.session);
  return board.write(() => {
    const known = name ? agentByName(board, name) : agentByHandle(board, handle);
    const isStart = event.kind === "session_start";
    const process = isStart || !known?.process ? hostProcess(host, caller.env) : undefined;
    const activity = event.kind === "activity" ? event.silence : null;
    const presence: Presence = { ...whereabouts(workspace), handle, host: host.name, process, activity };

    // Clearing a conversation gives it a new id in the same process.
    const mayContinue = isStart && event.continues && !name && process;
    const agent = known ?? (mayContinue ? agentsInProcess(board, process)[0] : undefined);
    if (agent) return checkIn(board, agent, presence);
    return addAgent(board, name ?? suggestedName(workspace, host.name), presence);
  });
}

/** The ancestor that the host names, since a launcher may stand between. Else the nearest that is no shell. */
function hostProcess({ pidVariable }: HostAdapter, env: Env): ProcessIdentity | undefined {
  const line = ancestors();
  const stated = line.find(({ pid }) => pidVariable && String(pid) === env[pidVariable]);
  const entry = stated ?? line.find(({ program }) => !SHELL.test(program));
  return entry && identityOf(entry);
}
