// Which known agent a session is. It continues another session's agent only where no other could be meant.
import { type Agent, agentByHandle, agentByName, agentsInProcess } from "../../../../coord/agents/agent.ts";
import type { Presence } from "../../../../coord/agents/check-in.ts";
import { hostDied } from "../../../../coord/agents/liveness.ts";
import { agentThatCleared } from "../../../../coord/agents/session.ts";
import type { Board } from "../../../../coord/board.ts";
import { isSameIdentity, type ProcessIdentity } from "../../../../coord/surroundings.ts";
import type { HostAdapter, HostEvent } from "../../../../hooks/event.ts";
import { DAY } from "../../../core/time/duration.ts";

export interface Session {
  host: HostAdapter;
  event: HostEvent;
  handle: string;
  process: ProcessIdentity | undefined;
  /** WAYSIGN_AGENT, as its host has it. */
  inheritedName: string | undefined;
  here: Presence;
}

export function knownAgent(board: Board, session: Session): Agent | undefined {
  const own = agentByHandle(board, session.handle);
  if (session.event.parent) return own;
  const name = freeName(board, session);
  // A conversation that is resumed in another process may have been given another name there.
  if (own) return name === undefined || isInProcess(own, session) ? own : agentByName(board, name);
  return agentToContinue(board, session) ?? (name === undefined ? undefined : agentByName(board, name));
}

/** WAYSIGN_AGENT names only the first live session that brings it. Every later one may have inherited it. */
export function freeName(board: Board, session: Session): string | undefined {
  const { event, handle, host, process, inheritedName, here } = session;
  if (event.parent || inheritedName === undefined) return undefined;
  const bearer = agentByName(board, inheritedName);
  if (!bearer || bearer.handle === handle) return inheritedName;
  const isInUse = !bearer.ended && isHostRunning(board, bearer);
  // A shared process keeps the variable after the terminal that it was meant for has ended.
  const wasMeantElsewhere =
    host.sharesProcess &&
    process &&
    isSameIdentity(process, bearer.process) &&
    bearer.worktree !== here.worktree;
  return isInUse || wasMeantElsewhere ? undefined : inheritedName;
}

/** A host in another container cannot be seen from here, and has often been replaced by this one. */
function isHostRunning({ surroundings: world }: Board, agent: Agent): boolean {
  return agent.process?.scope === world.machine.scope() && !hostDied(world, agent);
}

function isInProcess(agent: Agent, { process }: Session): boolean {
  return process === undefined || isSameIdentity(process, agent.process);
}

/** For a session that the board does not know by its id. */
function agentToContinue(board: Board, session: Session): Agent | undefined {
  const { event, host, handle } = session;
  if (event.kind === "session_start" && event.cleared) return onlyCandidateForClear(board, session);
  // This conversation had an agent once, which went on in another after a /clear.
  const agent = agentThatCleared(board, handle);
  if (!agent || event.kind === "session_end") return undefined;
  const isInSameProcess = session.process !== undefined && isInProcess(agent, session);
  // If it speaks again without having been resumed, the /clear was another terminal's, and it gets its agent back.
  if (event.kind !== "session_start") return isInSameProcess && host.sharesProcess ? agent : undefined;
  // It is being resumed, and may have the agent unless another terminal is using that.
  const isFree =
    agent.ended || hostDied(board.surroundings, agent) || (isInSameProcess && !host.sharesProcess);
  return isFree ? agent : undefined;
}

/** A cleared conversation gets a new id in the same process, and no host says which one it replaces. */
function onlyCandidateForClear(board: Board, { host, process, here }: Session): Agent | undefined {
  const oldestMs = board.surroundings.clock.now().wallMs - DAY;
  const candidates = (process ? agentsInProcess(board, process) : []).filter(
    (agent) =>
      agent.parentId === null &&
      agent.host === host.name &&
      // Codex reports the new conversation only with its first prompt, and may have ended the old one by then.
      (!agent.ended || (host.sharesProcess && agent.seen.wallMs > oldestMs)),
  );
  const isAlone = candidates.length === 1 && !host.sharesProcess;
  const [only, other] = candidates.filter(({ worktree }) => isAlone || worktree === here.worktree);
  return other ? undefined : only;
}
