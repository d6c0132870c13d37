// The agent to whom a host's event happened.
import { type Agent, agentByHandle, agentByName, agentsInProcess } from "../../coord/agents/agent.ts";
import { addAgent, checkIn, type Presence } from "../../coord/agents/check-in.ts";
import { hostDied } from "../../coord/agents/liveness.ts";
import {
  agentThatCleared,
  type InstalledFor,
  lastFiring,
  noteCleared,
  noteFiring,
} from "../../coord/agents/session.ts";
import type { Board } from "../../coord/board.ts";
import type { ProcessIdentity } from "../../coord/surroundings.ts";
import type { HostAdapter, HostEvent } from "../../hooks/event.ts";
import { HOST_TIMEOUT_MS } from "../../hooks/shared/contract.ts";
import type { Env } from "../base/paths.ts";
import { identityOf } from "../base/system/machine.ts";
import { ancestors, processTable } from "../base/system/processes.ts";
import { statedName, subagentName, suggestedName } from "../workspace/agent-name.ts";
import { runsAbove, sessionHandle, whereabouts } from "../workspace/identity.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Which hook has fired. */
export interface Origin {
  host: HostAdapter;
  installedFor: InstalledFor;
}

const SHELL = /^-?((ba|da|z|k|a|c|tc|fi)?sh|busybox|env|timeout|pwsh|powershell|cmd|waysign-hook.*)(\.exe)?$/;

/** Registered if it is new, and given a heartbeat. Undefined where the event is to be passed over. */
export function sessionAgent(workspace: Workspace, origin: Origin, event: HostEvent): Agent | undefined {
  const { board } = workspace;
  return board.write(() => {
    const known = knownAgent(workspace, origin.host, event);
    // Hosts also report the end of work whose start they never told, such as a compaction's.
    if (!known && (event.kind === "stop" || event.kind === "session_end")) return undefined;
    if (known && isEcho(board, known, origin)) return undefined;
    const agent = arrive(workspace, origin.host, event, known);
    noteFiring(board, agent, origin.installedFor);
    return agent;
  });
}

function knownAgent(workspace: Workspace, host: HostAdapter, event: HostEvent): Agent | undefined {
  const { board, caller, repository } = workspace;
  const name = ownName(workspace, host, event);
  if (name) return agentByName(board, name);
  const handle = sessionHandle(host.name, event.session);
  const known = agentByHandle(board, handle);
  if (known || event.kind !== "session_start") return known;

  const process = hostProcess(host, event, caller.env);
  const neighbours = (process ? agentsInProcess(board, process) : []).filter(
    (agent) => agent.parentId === null && agent.host === host.name,
  );
  // Clearing a conversation gives it a new id in the same process.
  if (event.cleared)
    return neighbours.find(({ worktree }) => worktree === repository?.worktree) ?? neighbours[0];
  const former = agentThatCleared(board, handle);
  const isFree =
    former &&
    (former.ended || hostDied(board.world, former) || neighbours.some(({ id }) => id === former.id));
  return isFree ? former : undefined;
}

/** A subagent, and a host that an agent has started, inherit WAYSIGN_AGENT and are not that agent. */
function ownName(workspace: Workspace, host: HostAdapter, event: HostEvent): string | undefined {
  const name = event.parent ? undefined : statedName(workspace);
  const bearer = name === undefined ? undefined : agentByName(workspace.board, name);
  const isInherited =
    bearer &&
    runsAbove(bearer) &&
    bearer.process?.pid !== (hostProcess(host, event, workspace.caller.env) ?? bearer.process)?.pid;
  return isInherited ? undefined : name;
}

/** With a hook in the user's settings and one in the project's, each event comes twice. The first to fire is heard. */
function isEcho(board: Board, agent: Agent, { installedFor }: Origin): boolean {
  const last = lastFiring(board, agent);
  if (!last || last.installedFor === installedFor) return false;
  return Math.abs(board.world.clock.now().wallMs - last.atMs) < HOST_TIMEOUT_MS;
}

function arrive(workspace: Workspace, host: HostAdapter, event: HostEvent, known: Agent | undefined): Agent {
  const { board, caller } = workspace;
  // Finding the host starts `ps` on macOS, so it is not done at every call.
  const mayHaveMoved = event.kind === "session_start" || event.kind === "prompt" || event.pid !== undefined;
  const needsProcess = mayHaveMoved || !known?.process || hostDied(board.world, known);
  const presence: Presence = {
    ...whereabouts(workspace),
    handle: sessionHandle(host.name, event.session),
    host: host.name,
    process: needsProcess ? hostProcess(host, event, caller.env) : undefined,
  };
  if (known && known.handle !== presence.handle) noteCleared(board, known);
  if (known) return checkIn(board, known, presence);
  if (!event.parent)
    return addAgent(board, ownName(workspace, host, event) ?? suggestedName(workspace, host.name), presence);

  const parentEvent = { ...event, session: event.parent, parent: undefined };
  const parent = knownAgent(workspace, host, parentEvent) ?? arrive(workspace, host, parentEvent, undefined);
  return addAgent(board, subagentName(parent.name), { ...presence, parentId: parent.id });
}

/** The one that the host names, since a launcher may stand between. Else the nearest ancestor that is no shell. */
function hostProcess(host: HostAdapter, { pid }: HostEvent, env: Env): ProcessIdentity | undefined {
  const { pidVariable, hasUnknownParent } = host;
  const line = hasUnknownParent ? [] : ancestors();
  const entry =
    (pid === undefined ? undefined : processTable(pid)) ??
    line.find((ancestor) => pidVariable && String(ancestor.pid) === env[pidVariable]) ??
    line.find(({ program }) => !SHELL.test(program));
  return entry && identityOf(entry);
}
