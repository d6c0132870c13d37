// Which agent is calling. The first of these that is known decides: a name from `--as` or WAYSIGN_AGENT, the
// host's session, a host among this process's ancestors, and the worktree.

import { basename } from "node:path";
import {
  type Agent,
  agentByHandle,
  agentByName,
  agentsInProcess,
  hasHostedAgents,
  subagentsOf,
} from "../../../../coord/agents/agent.ts";
import { assignRunner, type ToolCall } from "../../../../coord/agents/calls.ts";
import { addAgent, type Presence, recordHeartbeat } from "../../../../coord/agents/heartbeat.ts";
import { inheritsName } from "../../../../coord/agents/hook-state.ts";
import { isLiveAgent } from "../../../../coord/agents/liveness.ts";
import type { Board } from "../../../../coord/board.ts";
import { reservationsOf } from "../../../../coord/reservations/reservations.ts";
import { isSameIdentity } from "../../../../coord/runtime.ts";
import { tasksHeldBy } from "../../../../coord/tasks/task.ts";
import {
  MAY_NAME_OLD_SESSION,
  SESSION_VARIABLES,
  SHARES_SESSION_WITH_SUBAGENTS,
} from "../../../../hooks/session-variables.ts";
import { currentBranch, type Repository } from "../../git/repository.ts";
import { creationStamp, worktreeId } from "../../git/worktree-id.ts";
import { PULL_FRESH_MS } from "../../limits.ts";
import { identityOf, thisScope } from "../../system/machine.ts";
import { ancestors } from "../../system/processes.ts";
import type { Workspace } from "../workspace.ts";
import { statedName, suggestedName } from "./agent-name.ts";
import { callerByCommand, type LikelyCaller, likeliestCaller } from "./calling-tool.ts";

export interface CallerIdentity {
  by: "name" | "session" | "worktree";
  /** Undefined if the caller is not registered yet. */
  agent: Agent | undefined;
  /**
   * The name, handle and host with which a new caller is registered. A handle is the key by which it is found
   * again.
   */
  name?: string;
  handle?: string;
  host?: string;
  /** The running tool call by which the caller was told from other agents, if that was needed. */
  call?: ToolCall;
  runner?: string;
}

const HEARTBEATS_PER_STALE_PERIOD = 3;

const SESSION = "session:";

export const sessionHandle = (host: string, session: string): string => `${SESSION}${host}:${session}`;

export function presenceOf({ repository, boardFolder }: Workspace): Presence {
  if (!repository) return { worktree: null, branch: null };
  const id = worktreeId(boardFolder, repository);
  return { worktree: repository.worktree, worktreeId: id, branch: currentBranch(repository) };
}

export function identify(workspace: Workspace): CallerIdentity {
  const name = statedName(workspace);
  const { board, repository } = workspace;
  if (name) {
    const agent = agentByName(board, name);
    return (agent && identityIfInherited(workspace, agent, name)) || { by: "name", agent, name };
  }
  const handle = worktreeHandle(repository);
  return identifyBySession(workspace) ?? { by: "worktree", agent: agentByHandle(board, handle), handle };
}

/**
 * Everything that a host starts inherits its WAYSIGN_AGENT: subagents, other hosts, and its other sessions.
 * Each of those is an agent of its own. This returns the caller's own identity if it has only inherited the
 * name.
 */
function identityIfInherited(workspace: Workspace, named: Agent, name: string): CallerIdentity | undefined {
  if (workspace.caller.as !== undefined || named.handle?.startsWith(SESSION) !== true) return undefined;
  const own = identifyBySession(workspace);
  return runsAbove(named) || (own?.agent && inheritsName(workspace.board, own.agent, name)) ? own : undefined;
}

/** Whether the agent's host process is among this process's ancestors. */
function runsAbove({ process: host }: Agent): boolean {
  return host !== null && ancestors().some((ancestor) => isSameIdentity(identityOf(ancestor), host));
}

/**
 * The caller's agent, registered if it is new. Every call is a heartbeat. With `mayBePerson`, a caller that is
 * known only by its worktree is taken for a person, unless it has been working there as an agent.
 */
export function callingAgent(workspace: Workspace, { mayBePerson = false } = {}): Agent {
  const { board } = workspace;
  const place = presenceOf(workspace);
  // Reads the ancestors ahead of time. Without /proc that starts `ps`, which must not happen under the
  // board's lock.
  if (hasHostedAgents(board)) ancestors();
  return board.write(() => {
    const { by, agent, name, handle, host, call, runner } = identify(workspace);
    const here = {
      ...place,
      isPerson: mayBePerson && by === "worktree" && !(agent && isAtWork(board, agent)),
    };
    if (call && runner) assignRunner(board, call, runner);
    if (agent) return recordHeartbeat(board, agent, here);
    return addAgent(board, name ?? suggestedName(workspace, host), { ...here, handle, host });
  });
}

function isAtWork(board: Board, agent: Agent): boolean {
  const holdsAny = tasksHeldBy(board, agent.id).length > 0 || reservationsOf(board, agent).length > 0;
  return holdsAny || (!agent.isPerson && isLiveAgent(board, agent.id));
}

/** How often a long command, such as `run` or `inbox --wait`, renews its agent's heartbeat. */
export function heartbeatPeriodMs({ config }: Workspace): number {
  return Math.min(config.settings["board.stale_after"] / HEARTBEATS_PER_STALE_PERIOD, PULL_FRESH_MS);
}

/**
 * The handle of a worktree's own agent. It survives a move, and differs for a new worktree in a removed one's
 * place.
 */
function worktreeHandle(repository: Repository | undefined): string {
  if (!repository) return "worktree:none";
  const { gitDir, commonDir } = repository;
  if (gitDir === commonDir) return `worktree:${basename(gitDir)}`;
  return `worktree:${basename(gitDir)}:${creationStamp(gitDir)}`;
}

export function identifyBySession(workspace: Workspace): CallerIdentity | undefined {
  const { board } = workspace;
  const sessions = statedSessions(workspace);
  const { agents: nearest, runner } = nearestHost(workspace);
  const found = (likely: LikelyCaller | undefined): CallerIdentity | undefined =>
    likely && { by: "session", ...likely, runner };

  if (nearest.length === 0) {
    const stated = sessions.flatMap((session) => agentsOfSession(board, session));
    return (
      found(likeliestCaller(workspace, stated, runner)) ??
      sessions[0] ??
      found(callerByCommand(workspace, runner))
    );
  }
  // A host that was started from another host inherits that one's variables too. The nearer of the two is the
  // caller.
  const own = sessions.find(({ agent }) => nearest.some(({ id }) => id === agent?.id));
  if (own) return found(likeliestCaller(workspace, agentsOfSession(board, own), runner));
  const mayBeOutdated = (host = ""): boolean =>
    host === nearest[0]?.host && MAY_NAME_OLD_SESSION.includes(host);
  const unregistered = sessions.find(({ agent, host }) => !agent && !mayBeOutdated(host));
  return unregistered ?? found(likeliestCaller(workspace, nearest, runner));
}

function statedSessions({ board, caller }: Workspace): CallerIdentity[] {
  return Object.entries(SESSION_VARIABLES).flatMap(([host, variable]): CallerIdentity[] => {
    const session = caller.env[variable];
    const handle = session && sessionHandle(host, session);
    return handle ? [{ by: "session", agent: agentByHandle(board, handle), handle, host }] : [];
  });
}

function agentsOfSession(board: Board, { agent }: CallerIdentity): Agent[] {
  if (!agent) return [];
  return SHARES_SESSION_WITH_SUBAGENTS.includes(agent.host) ? [agent, ...subagentsOf(board, agent)] : [agent];
}

/**
 * The agents of the nearest host among this process's ancestors. The runner is the process that the host
 * started for this call, or without a host the outermost ancestor.
 */
function nearestHost({ board, caller }: Workspace): { agents: Agent[]; runner: string } {
  let pid = process.pid;
  const among = (agents: Agent[]) => ({
    agents,
    runner: caller.tool?.runner ?? `${thisScope()} ${pid}`,
  });
  // Reading the ancestors starts `ps` on macOS, which is wasted if no agent has a host.
  if (!hasHostedAgents(board)) return among([]);
  for (const ancestor of ancestors()) {
    const agents = agentsInProcess(board, identityOf(ancestor));
    const present = agents.filter(({ ended }) => !ended);
    if (agents.length > 0) return among(present.length > 0 ? present : agents);
    pid = ancestor.pid;
  }
  return among([]);
}
