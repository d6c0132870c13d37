// Each agent's latest meeting with each failure. It has one vote on a fix per episode.
import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { sameFailures } from "./links.ts";

export function noteEncounter(board: Board, agent: Agent, fingerprint: string, episode: string): void {
  const sql = "INSERT OR REPLACE INTO encounters (agent_id, fingerprint, episode, at) VALUES (?, ?, ?, ?)";
  board.write(({ wallMs }) => board.run(sql, agent.id, fingerprint, episode, wallMs));
}

/** That failure, or any. */
export function hasMetSince(board: Board, agent: Agent, sinceMs: number, fingerprint?: string): boolean {
  const sql =
    "SELECT 1 FROM encounters WHERE agent_id = ? AND at >= ? AND fingerprint = coalesce(?, fingerprint)";
  return board.get(sql, agent.id, sinceMs, fingerprint ?? null) !== undefined;
}

/** Empty for an agent that has not met the failure itself, under this fingerprint or a linked one. */
export function currentEpisode(board: Board, agent: Agent, fingerprint: string): string {
  const sql = "SELECT episode FROM encounters WHERE agent_id = ? AND fingerprint = ?";
  return sameFailures(board, fingerprint)
    .sort()
    .flatMap((same) => board.get<{ episode: string }>(sql, agent.id, same)?.episode ?? [])
    .join();
}

export function isMetByOthers(board: Board, agent: Agent, fingerprint: string): boolean {
  return (
    board.get("SELECT 1 FROM encounters WHERE fingerprint = ? AND agent_id != ?", fingerprint, agent.id) !==
    undefined
  );
}
