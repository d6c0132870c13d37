// Who is calling. First match: a stated name, the host's session, a host among the ancestors, the worktree.
import { type Agent, agentByHandle, agentByName, hostedAgents } from "../../coord/agents/agent.ts";
import { addAgent, checkIn, type Presence } from "../../coord/agents/check-in.ts";
import type { Board } from "../../coord/board.ts";
import type { ProcessIdentity } from "../../coord/surroundings.ts";
import { SESSION_VARIABLES } from "../../hooks/session-variables.ts";
import { currentBranch } from "../base/git/repository.ts";
import { identityOf } from "../base/system/machine.ts";
import { ancestors } from "../base/system/processes.ts";
import { statedName, suggestedName } from "./agent-name.ts";
import type { Workspace } from "./workspace.ts";

export interface Identity {
  by: "name" | "session" | "worktree";
  /** Undefined until it is registered. */
  agent: Agent | undefined;
  /** What it would be registered with. */
  name?: string;
  handle?: string;
  host?: string;
}

export const sessionHandle = (host: string, session: string): string => `session:${host}:${session}`;

export function whereabouts({ repository }: Workspace): Presence {
  return { worktree: repository?.worktree ?? null, branch: repository ? currentBranch(repository) : null };
}

export function identify(workspace: Workspace): Identity {
  const name = statedName(workspace);
  const { board, repository } = workspace;
  if (name) return { by: "name", agent: agentByName(board, name), name };
  const handle = `worktree:${repository?.worktree ?? ""}`;
  return identifyBySession(workspace) ?? { by: "worktree", agent: agentByHandle(board, handle), handle };
}

/** The caller's agent, registered if it is new. Every call is a heartbeat. */
export function callingAgent(workspace: Workspace): Agent {
  const { board } = workspace;
  return board.write(() => {
    const { agent, name, handle, host } = identify(workspace);
    if (agent) return checkIn(board, agent, whereabouts(workspace));
    return addAgent(board, name ?? suggestedName(workspace, host), {
      ...whereabouts(workspace),
      handle,
      host,
    });
  });
}

function identifyBySession({ board, caller }: Workspace): Identity | undefined {
  const sessions = SESSION_VARIABLES.flatMap(({ host, variable }): Identity[] => {
    const session = caller.env[variable];
    const handle = session && sessionHandle(host, session);
    return handle ? [{ by: "session", agent: agentByHandle(board, handle), handle, host }] : [];
  });
  const stated = sessions.find(({ agent }) => agent) ?? sessions[0];
  const nearest = agentsOfNearestHost(board);
  if (nearest.length === 0) return stated;

  // A host started from another inherits its variables, so of two hosts the nearer one is the caller.
  const ownSession = sessions.find(({ agent }) => nearest.some(({ id }) => id === agent?.id));
  const unregistered = sessions.find(({ agent, host }) => !agent && host !== nearest[0]?.host);
  return ownSession ?? unregistered ?? { by: "session", agent: nearest[0] };
}

function agentsOfNearestHost(board: Board): Agent[] {
  const hosted = hostedAgents(board);
  if (hosted.length === 0) return [];
  for (const ancestor of ancestors()) {
    const agents = agentsInProcess(hosted, identityOf(ancestor));
    if (agents.length > 0) return agents;
  }
  return [];
}

export function agentsInProcess(agents: readonly Agent[], { pid, started, scope }: ProcessIdentity): Agent[] {
  return agents.filter(
    ({ process }) => process?.pid === pid && process.started === started && process.scope === scope,
  );
}
