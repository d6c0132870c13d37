// Finds or registers the agent to which a host's event belongs.

import { type Agent, agentByHandle } from "../../../../coord/agents/agent.ts";
import { addAgent, type Presence, recordHeartbeat } from "../../../../coord/agents/heartbeat.ts";
import {
  agentOfClearedSession,
  type InstalledFor,
  lastHookCall,
  recordClearedSession,
  recordHookCall,
  setFlag,
} from "../../../../coord/agents/hook-state.ts";
import type { Board } from "../../../../coord/board.ts";
import { resumeSubagent } from "../../../../coord/handover.ts";
import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import { HOST_TIMEOUT_MS } from "../../../../hooks/shared/contract.ts";
import { statedName, subagentName, suggestedName } from "../../../core/workspace/caller/agent-name.ts";
import { presenceOf, sessionHandle } from "../../../core/workspace/caller/identity.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { hostProcess } from "./host-process.ts";
import { freeName, type HostSession, knownAgent } from "./known-agent.ts";

/** Which host has called the hook, and whether from the user's settings or from the project's. */
export interface HookOrigin {
  host: HostAdapter;
  installedFor: InstalledFor;
  /** The event happened in another repository, or in none. */
  isElsewhere?: boolean;
  /** Another board has handled this event already. */
  isRepeat?: boolean;
}

const ENDINGS: readonly HostEvent["kind"][] = ["reply", "stop", "halt", "session_end"];

/**
 * Returns the event's agent, after registering it if it is new and recording its heartbeat. Returns undefined
 * if this board is to ignore the event.
 */
export function sessionAgent(workspace: Workspace, origin: HookOrigin, event: HostEvent): Agent | undefined {
  const { board } = workspace;
  const session = describeSession(workspace, origin.host, event);
  return board.write(() => {
    const known = knownAgent(board, session);
    // Hosts also report the end of work whose start they never reported, such as a compaction's. That must
    // not register an agent, or bring back one that has ended.
    if ((!known || known.ended) && ENDINGS.includes(event.kind)) return undefined;
    if (origin.isElsewhere && known?.worktree !== session.presence.worktree) return undefined;
    if (known && isDuplicate(board, known, origin)) return undefined;
    const agent = checkInOrRegister(workspace, session, known);
    recordHookCall(board, agent, {
      installedFor: origin.installedFor,
      inheritedName: session.inheritedName,
      hasBegun: hasBegun(session, known),
    });
    if (known?.ended) resumeSubagent(board, agent);
    return agent;
  });
}

/** A start under a known id may be a compaction in mid-turn, and so says nothing either way. */
function hasBegun({ event, handle }: HostSession, known: Agent | undefined): boolean | undefined {
  if (event.kind !== "session_start" || event.parent) return true;
  return known?.handle === handle ? undefined : false;
}

/**
 * Gathers the facts about a session before the board is locked, since finding the host's process may run
 * `ps`.
 */
function describeSession(workspace: Workspace, host: HostAdapter, event: HostEvent): HostSession {
  const { board, caller } = workspace;
  const handle = sessionHandle(host.name, event.session);
  const last = agentByHandle(board, handle)?.process;
  const mayBeNewProcess = event.kind === "session_start" || event.kind === "prompt";
  const isSame =
    last && !mayBeNewProcess && (event.pid ?? last.pid) === last.pid && !board.runtime.machine.hasDied(last);
  const process = isSame ? last : hostProcess(host, event, caller.env);
  return {
    host,
    event,
    handle,
    process,
    inheritedName: statedName(workspace),
    presence: presenceOf(workspace),
  };
}

/**
 * With one hook in the user's settings and another in the project's, each event arrives twice. The hook that
 * fired first handles the events, and the other is ignored while the first has fired recently.
 */
function isDuplicate(board: Board, agent: Agent, { installedFor }: HookOrigin): boolean {
  const last = lastHookCall(board, agent);
  if (!last || last.installedFor === installedFor) return false;
  return Math.abs(board.runtime.clock.now().wallMs - last.atMs) < HOST_TIMEOUT_MS;
}

function checkInOrRegister(workspace: Workspace, session: HostSession, known: Agent | undefined): Agent {
  const { board } = workspace;
  const { host, event, handle, process } = session;
  const presence: Presence = {
    ...session.presence,
    handle,
    host: host.name,
    process,
    hidesHalts: host.hidesHalts,
  };
  if (known && known.handle !== handle) {
    if (event.kind === "session_start") recordClearedSession(board, known);
    // The greeting is in another conversation, which this one cannot see.
    setFlag(board, known, "greeting_due", true);
  }
  if (known) return recordHeartbeat(board, known, presence);
  if (!event.parent)
    return addAgent(board, freeName(board, session) ?? suggestedName(workspace, host.name), presence);
  const parent = parentOf(workspace, session, event.parent);
  return addAgent(board, subagentName(parent.name), { ...presence, parentId: parent.id });
}

/**
 * Finds or registers a subagent's parent. A subagent in the background outlives its parent's `/clear`, and
 * then still names the old conversation as its parent.
 */
function parentOf(workspace: Workspace, child: HostSession, id: string): Agent {
  const { board } = workspace;
  const handle = sessionHandle(child.host.name, id);
  const session = { ...child, handle, event: { ...child.event, session: id, parent: undefined } };
  return (
    agentByHandle(board, handle) ??
    agentOfClearedSession(board, handle) ??
    checkInOrRegister(workspace, session, knownAgent(board, session))
  );
}
