// Finds the agent on the board to which a host's session belongs. A session's id changes at `/clear`, so a
// session may continue the agent of an earlier one, but only where no other agent could be meant.
import { type Agent, agentByHandle, agentByName, agentsInProcess } from "../../../../coord/agents/agent.ts";
import type { Presence } from "../../../../coord/agents/heartbeat.ts";
import { agentOfClearedSession } from "../../../../coord/agents/hook-state.ts";
import { hostDied } from "../../../../coord/agents/liveness.ts";
import type { Board } from "../../../../coord/board.ts";
import { isSameIdentity, type ProcessIdentity } from "../../../../coord/runtime.ts";
import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import { DAY } from "../../../core/time/duration.ts";

export interface HostSession {
  host: HostAdapter;
  event: HostEvent;
  /** The key under which the board knows the session, made from the host's name and the session's id. */
  handle: string;
  process: ProcessIdentity | undefined;
  /** The value of WAYSIGN_AGENT in the host's environment. */
  inheritedName: string | undefined;
  presence: Presence;
}

export function knownAgent(board: Board, session: HostSession): Agent | undefined {
  const own = agentByHandle(board, session.handle);
  if (session.event.parent) return own;
  const name = freeName(board, session);
  // A conversation that is resumed in another process may have another WAYSIGN_AGENT there, and that name
  // wins.
  if (own) return name === undefined || isInProcess(own, session) ? own : agentByName(board, name);
  return agentToContinue(board, session) ?? (name === undefined ? undefined : agentByName(board, name));
}

/**
 * The name in WAYSIGN_AGENT, if this session may have it. Only the first live session with that name gets it,
 * since a later one may merely have inherited the variable.
 */
export function freeName(board: Board, session: HostSession): string | undefined {
  const { event, handle, host, process, inheritedName, presence } = session;
  if (event.parent || inheritedName === undefined) return undefined;
  const namedAgent = agentByName(board, inheritedName);
  if (!namedAgent || namedAgent.handle === handle) return inheritedName;
  const isInUse = !namedAgent.ended && isHostRunning(board, namedAgent);
  // A host that serves all terminals from one process, as Codex does, keeps the first terminal's variable
  // even after that terminal has ended.
  const wasMeantElsewhere =
    host.sharesProcess &&
    process &&
    isSameIdentity(process, namedAgent.process) &&
    namedAgent.worktree !== presence.worktree;
  return isInUse || wasMeantElsewhere ? undefined : inheritedName;
}

/**
 * A process in another container cannot be checked from here. It counts as not running, since this container
 * has often replaced that one.
 */
function isHostRunning({ runtime: world }: Board, agent: Agent): boolean {
  return agent.process?.scope === world.machine.scope() && !hostDied(world, agent);
}

function isInProcess(agent: Agent, { process }: HostSession): boolean {
  return process === undefined || isSameIdentity(process, agent.process);
}

/** The agent that a session takes over, when the board has none under the session's own id. */
function agentToContinue(board: Board, session: HostSession): Agent | undefined {
  const { event, host, handle } = session;
  if (event.kind === "session_start" && event.cleared) return onlyCandidateForClear(board, session);
  // This conversation may once have had an agent, which moved on to a new conversation at a `/clear`.
  const agent = agentOfClearedSession(board, handle);
  if (!agent || event.kind === "session_end") return undefined;
  const isInSameProcess = session.process !== undefined && isInProcess(agent, session);
  // If the old conversation sends events without having been resumed, then the `/clear` was in another
  // terminal of the same process, and the old conversation gets its agent back.
  if (event.kind !== "session_start") return isInSameProcess && host.sharesProcess ? agent : undefined;
  // The old conversation is being resumed. It gets the agent unless another terminal is using it.
  const isFree = agent.ended || hostDied(board.runtime, agent) || (isInSameProcess && !host.sharesProcess);
  return isFree ? agent : undefined;
}

/**
 * After `/clear` a conversation gets a new id in the same process, and no host says which id it replaces. So
 * an agent of that process is continued only if it is the only candidate.
 */
function onlyCandidateForClear(board: Board, { host, process, presence }: HostSession): Agent | undefined {
  const oldestMs = board.runtime.clock.now().wallMs - DAY;
  const candidates = (process ? agentsInProcess(board, process) : []).filter(
    (agent) =>
      agent.parentId === null &&
      agent.host === host.name &&
      // Codex reports the new conversation only with its first prompt, and may have ended the old one by
      // then.
      (!agent.ended || (host.sharesProcess && agent.seen.wallMs > oldestMs)),
  );
  const isAlone = candidates.length === 1 && !host.sharesProcess;
  const [only, other] = candidates.filter(({ worktree }) => isAlone || worktree === presence.worktree);
  return other ? undefined : only;
}
