// Keeps the agents of other boards in this board's table of agents. Every rule that asks whether a holder is
// live, or whom a name means, then covers them too.
import { type Agent, agentById } from "../agents/agent.ts";
import { freeName } from "../agents/heartbeat.ts";
import { isLive } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { boardOfAgent, teamAgentId } from "../ids.ts";
import type { RosterAgent, SharedBoard } from "./protocol.ts";

/** `;` follows `:` in ASCII, so this range holds the ids that begin with the board's, and uses their index. */
const OF_BOARD = "BETWEEN :boardId || ':' AND :boardId || ';'";

/**
 * Finds the agent that the list names. One that is new here counts as another board's, and as gone. If it has this
 * board's id, a copy of this board has made it.
 */
export function agentNamedBy(
  board: Board,
  ownBoardId: string,
  { agentId: id, agent: name, atMs }: { agentId: string; agent: string; atMs: number },
): Agent | undefined {
  const known = agentById(board, idOnBoard(ownBoardId, id)) ?? agentById(board, id);
  if (known) return known;
  const machine = safeName(name.slice(name.lastIndexOf("@") + 1));
  board.run(
    `INSERT INTO agents (id, name, host, scope, registered_at, seen_at, seen_awake_ms, remote)
     VALUES (:id, :name, 'unknown', '', :atMs, :atMs, 0, json_object('machine', :machine, 'state', 'gone'))`,
    { id, name: freeName(board, `${safeName(name.split("@")[0] ?? "")}@${machine}`), atMs, machine },
  );
  return agentById(board, id);
}

export const activeRemoteAgents = (board: Board): number =>
  board.number("SELECT count(*) FROM agents WHERE remote ->> 'state' = 'active'");

export function idOnBoard(ownBoardId: string, teamId: string): string {
  return boardOfAgent(teamId) === ownBoardId ? teamId.slice(teamAgentId(ownBoardId, "").length) : teamId;
}

/** Another machine chose this text. Without spaces it cannot pass for a person's label, or for a command. */
const safeName = (text: string): string => text.replace(/[^\p{L}\p{M}\p{N}._:/-]+/gu, "-") || "agent";

export function storeRoster(board: Board, ownBoardId: string, shared: SharedBoard): void {
  const { id: boardId, agents, isLapsed } = shared;
  const before = board.all<{ agentId: string; path: string; atMs: number }>(
    `SELECT agent_id AS agentId, path, at AS atMs FROM reservations WHERE agent_id ${OF_BOARD}`,
    { boardId },
  );
  const reservedAtMs = new Map(before.map(({ agentId, path, atMs }) => [`${agentId} ${path}`, atMs]));
  board.run(`DELETE FROM reservations WHERE agent_id ${OF_BOARD}`, { boardId });
  // Until a restored board reports, its holders have the benefit of the doubt.
  const presumed = isLapsed ? "stale" : "active";
  const unlisted = agents ? "gone" : presumed;
  board.run(`UPDATE agents SET remote = json_set(remote, '$.state', :unlisted) WHERE id ${OF_BOARD}`, {
    boardId,
    unlisted,
  });
  for (const agent of agents ?? []) {
    const id = teamAgentId(boardId, agent.id);
    const atMs = shared.rosterMs - agent.silentMs;
    agentNamedBy(board, ownBoardId, { agentId: id, agent: `${agent.name}@${shared.machine}`, atMs });
    const state = isLapsed ? "stale" : agent.state;
    board.run(
      `UPDATE agents SET host = ?, branch = ?, is_person = ?, seen_at = ?, remote = json_set(remote, '$.state', ?)
       WHERE id = ?`,
      safeName(agent.host),
      agent.branch && board.runtime.redact(agent.branch),
      Number(agent.isPerson),
      atMs,
      state,
      id,
    );
    if (isLive(state)) storeReservations(board, id, agent, reservedAtMs);
  }
}

/** A reservation keeps its first time, by which an agent that has been warned of it is not warned again. */
function storeReservations(
  board: Board,
  agentId: string,
  { reservations }: RosterAgent,
  reservedAtMs: ReadonlyMap<string, number>,
): void {
  for (const { path, globs, taskUid } of reservations) {
    board.run(
      `INSERT OR REPLACE INTO reservations (agent_id, path, globs, task_uid, at)
       VALUES (?, ?, ?, (SELECT uid FROM tasks WHERE uid = ?), ?)`,
      agentId,
      path,
      JSON.stringify(globs),
      taskUid,
      reservedAtMs.get(`${agentId} ${path}`) ?? board.runtime.clock.now().wallMs,
    );
  }
}
