// What a board tells the team of its agents. Only the board can judge whether they are live, since only it can
// see their processes and worktrees.
import { recentOwnAgents } from "../agents/agent.ts";
import { agentState } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { defineFact } from "../facts.ts";
import { randomId } from "../ids.ts";
import { ROSTER_MAX } from "../limits.ts";
import type { Roster, RosterAgent, RosterVersion } from "./protocol.ts";

/**
 * `content` is the roster as JSON, without what changes at every heartbeat. `scopes` are those from which the board
 * has been used, such as a host and the containers that mount it.
 */
const lastRoster = defineFact<RosterVersion & { content: string; scopes: string[] }>("roster");
const SCOPES_MAX = 100;

/** The roster as it is now. An agent that is not on it is gone. */
export function currentRoster(board: Board): Roster {
  return board.write((now) => {
    const own = recentOwnAgents(board)
      .map((agent) => ({ ...agent, state: agentState(board.runtime, agent, now) }))
      .filter(({ state }) => state !== "gone");
    const agents = own.map(({ id, name, host, branch, state, isPerson, seen }) => ({
      ...{ id, name, host, branch, state, isPerson },
      silentMs: Math.max(0, Math.round(now.wallMs - seen.wallMs)),
      reservations: reservationsToShare(board, id),
    }));
    let last = lastRoster.read(board);
    // A copy of this board in another container may have the very same agents, but its roster must differ.
    const scopes = [...new Set([...(last?.scopes ?? []), board.runtime.machine.scope()])].slice(-SCOPES_MAX);
    const content = JSON.stringify([scopes, agents.map(({ silentMs, ...lasting }) => lasting)]);
    if (last?.content !== content) {
      last = { sequence: (last?.sequence ?? 0) + 1, stamp: randomId(), content, scopes };
      lastRoster.write(board, last);
    }
    return { sequence: last.sequence, stamp: last.stamp, agents };
  });
}

/**
 * Whether the list has a roster under this board's key that this board has not made. The board's file was then
 * copied, say into a container's image, or put back from a backup.
 */
export function isForeignRoster(board: Board, { sequence, stamp }: RosterVersion): boolean {
  const last = lastRoster.read(board);
  return !last || sequence > last.sequence || (sequence === last.sequence && stamp !== last.stamp);
}

function reservationsToShare(board: Board, agentId: string): RosterAgent["reservations"] {
  const rows = board.all<{ path: string; globs: string; taskUid: string | null }>(
    "SELECT path, globs, task_uid AS taskUid FROM reservations WHERE agent_id = ? ORDER BY at, path LIMIT +?",
    agentId,
    ROSTER_MAX.reservations,
  );
  return rows.map((row) => ({ ...row, globs: JSON.parse(row.globs) as string[] }));
}
