// Each agent's latest occurrence of each failure, in the table `encounters`. Its column `episode` holds that
// occurrence's event id. Votes are keyed by it, so an agent may vote on a fix again once the failure has
// recurred.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { exactKeysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import { sameFailures } from "./links.ts";

export function saveLatestOccurrence(board: Board, agent: Agent, fingerprint: string, episode: string): void {
  const sql = "INSERT OR REPLACE INTO encounters (agent_id, fingerprint, episode, at) VALUES (?, ?, ?, ?)";
  board.write(({ wallMs }) => board.run(sql, agent.id, fingerprint, episode, wallMs));
}

/** Whether the agent has hit this failure since then. Without a fingerprint, any failure counts. */
export function hasHitSince(board: Board, agent: Agent, sinceMs: number, fingerprint?: string): boolean {
  const sql =
    "SELECT 1 FROM encounters WHERE agent_id = ? AND at >= ? AND fingerprint = coalesce(?, fingerprint)";
  return board.get(sql, agent.id, sinceMs, fingerprint ?? null) !== undefined;
}

/**
 * The key of the agent's present vote: the event ids of its latest occurrences of this failure and of those
 * linked to it. Empty if it has hit none of them.
 */
export function currentVoteKey(board: Board, agent: Agent, fingerprint: string): string {
  const sql = "SELECT episode FROM encounters WHERE agent_id = ? AND fingerprint = ?";
  return sameFailures(board, fingerprint)
    .sort()
    .flatMap((same) => board.get<{ episode: string }>(sql, agent.id, same)?.episode ?? [])
    .join();
}

/** Whether another agent has hit this failure, or several sessions have hit one of its causes. */
export function wasHitByOthers(board: Board, agent: Agent, failure: Failure): boolean {
  const sql = `SELECT 1 FROM encounters WHERE fingerprint = :fingerprint AND agent_id != :id
    UNION ALL SELECT 1 FROM causes WHERE key IN (SELECT value FROM json_each(:keys)) AND sessions > 1`;
  const keys = JSON.stringify(exactKeysOf(failure));
  return board.get(sql, { fingerprint: failure.fingerprint, id: agent.id, keys }) !== undefined;
}
