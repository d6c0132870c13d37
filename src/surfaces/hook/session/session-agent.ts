// The agent to whom a host's event happened.

import { type Agent, agentByHandle } from "../../../../coord/agents/agent.ts";
import { addAgent, checkIn, type Presence } from "../../../../coord/agents/check-in.ts";
import { resumeSubagent } from "../../../../coord/agents/handover.ts";
import {
  agentThatCleared,
  type InstalledFor,
  lastFiring,
  noteCleared,
  noteFiring,
} from "../../../../coord/agents/session.ts";
import type { Board } from "../../../../coord/board.ts";
import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import { HOST_TIMEOUT_MS } from "../../../../hooks/shared/contract.ts";
import { statedName, subagentName, suggestedName } from "../../../core/workspace/caller/agent-name.ts";
import { presenceOf, sessionHandle } from "../../../core/workspace/caller/identity.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { hostProcess } from "./host-process.ts";
import type { Session } from "./known-agent.ts";
import { freeName, knownAgent } from "./known-agent.ts";

/** Which hook has fired. */
export interface Origin {
  host: HostAdapter;
  installedFor: InstalledFor;
  /** The event happened in another repository, or in none. */
  isBystander?: boolean;
}

const ENDINGS: readonly HostEvent["kind"][] = ["stop", "halt", "session_end"];

/** Registered if it is new, and given a heartbeat. Undefined where the event is to be passed over. */
export function sessionAgent(workspace: Workspace, origin: Origin, event: HostEvent): Agent | undefined {
  const { board } = workspace;
  const session = describeSession(workspace, origin.host, event);
  return board.write(() => {
    const known = knownAgent(board, session);
    // Hosts also report the end of work whose start they never told, such as a compaction's.
    if ((!known || known.ended) && ENDINGS.includes(event.kind)) return undefined;
    if (origin.isBystander && known?.worktree !== session.here.worktree) return undefined;
    if (known && isEcho(board, known, origin)) return undefined;
    const agent = arrive(workspace, session, known);
    noteFiring(board, agent, origin.installedFor, session.inheritedName);
    if (known?.ended) resumeSubagent(board, agent);
    return agent;
  });
}

/** All that may start a program is found out here, before the board is locked. */
function describeSession(workspace: Workspace, host: HostAdapter, event: HostEvent): Session {
  const { board, caller } = workspace;
  const handle = sessionHandle(host.name, event.session);
  const last = agentByHandle(board, handle)?.process;
  const mayBeAnother = event.kind === "session_start" || event.kind === "prompt";
  const isSame =
    last &&
    !mayBeAnother &&
    (event.pid ?? last.pid) === last.pid &&
    !board.surroundings.machine.hasDied(last);
  const process = isSame ? last : hostProcess(host, event, caller.env);
  return { host, event, handle, process, inheritedName: statedName(workspace), here: presenceOf(workspace) };
}

/** With a hook in the user's settings and one in the project's, each event comes twice. The first to fire is heard. */
function isEcho(board: Board, agent: Agent, { installedFor }: Origin): boolean {
  const last = lastFiring(board, agent);
  if (!last || last.installedFor === installedFor) return false;
  return Math.abs(board.surroundings.clock.now().wallMs - last.atMs) < HOST_TIMEOUT_MS;
}

function arrive(workspace: Workspace, session: Session, known: Agent | undefined): Agent {
  const { board } = workspace;
  const { host, event, handle, process, here } = session;
  const presence: Presence = { ...here, handle, host: host.name, process, hidesHalts: host.hidesHalts };
  if (known && known.handle !== handle && event.kind === "session_start") noteCleared(board, known);
  if (known) return checkIn(board, known, presence);
  if (!event.parent)
    return addAgent(board, freeName(board, session) ?? suggestedName(workspace, host.name), presence);
  const parent = parentOf(workspace, session, event.parent);
  return addAgent(board, subagentName(parent.name), { ...presence, parentId: parent.id });
}

/** A subagent in the background outlives its parent's clearing, and still names the old conversation. */
function parentOf(workspace: Workspace, child: Session, id: string): Agent {
  const { board } = workspace;
  const handle = sessionHandle(child.host.name, id);
  const session = { ...child, handle, event: { ...child.event, session: id, parent: undefined } };
  return (
    agentByHandle(board, handle) ??
    agentThatCleared(board, handle) ??
    arrive(workspace, session, knownAgent(board, session))
  );
}
