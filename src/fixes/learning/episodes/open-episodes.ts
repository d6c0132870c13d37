// Reads and writes the open episodes on the board. Every hook call loads this file, so it stays small: the
// rest of learning is loaded only when an episode is open.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { preexistingUnder } from "../../board-copy/failures/preexisting.ts";
import { EPISODE_IDLE_MS_MAX } from "../../limits.ts";
import type { SkipReason } from "../skips.ts";
import type { Episode } from "./episode.ts";

const MINE = "agent_id = :id AND worktree = :worktree";
const OTHERS_HERE = "agent_id != :id AND worktree = :worktree";

const ownerOf = ({ id, worktree }: Agent): Record<string, string> => ({ id, worktree: worktree ?? "" });
const keyOf = (agent: Agent, { sighting: occurrence }: Episode): Record<string, string> => ({
  ...ownerOf(agent),
  fingerprint: occurrence.failure.fingerprint,
});
const oldestMs = (board: Board): number => board.runtime.clock.now().wallMs - EPISODE_IDLE_MS_MAX;

export function hasEpisodesIn(board: Board, { worktree }: Agent): boolean {
  return (
    board.get("SELECT 1 FROM episodes WHERE worktree = ? AND failed_at > ?", worktree, oldestMs(board)) !==
    undefined
  );
}

/**
 * Whether a passing command needs analysis: an episode is open in its worktree, or it may end a pre-existing
 * failure.
 */
export function mayLearnFrom(board: Board, agent: Agent, command: string): boolean {
  return hasEpisodesIn(board, agent) || preexistingUnder(board, command).length > 0;
}

/**
 * The agent's open episodes in its present worktree, oldest first. The flags have columns of their own,
 * because other processes set them.
 */
export function episodesOf(board: Board, agent: Agent): Episode[] {
  const sql = `SELECT episode, is_stirred AS isStirred, is_void AS isVoid, void_reason AS voidReason,
    is_edited AS isEdited FROM episodes WHERE ${MINE} AND failed_at > :oldestMs ORDER BY opened_at`;
  return board
    .all<{
      episode: string;
      isStirred: number;
      isVoid: number;
      voidReason: SkipReason | null;
      isEdited: number;
    }>(sql, {
      ...ownerOf(agent),
      oldestMs: oldestMs(board),
    })
    .map((row) => ({
      ...(JSON.parse(row.episode) as Episode),
      isStirred: row.isStirred === 1,
      isVoid: row.isVoid === 1,
      voidReason: row.voidReason ?? undefined,
      isEdited: row.isEdited === 1,
    }));
}

/**
 * Inserts or updates an episode. If it has restarted (a new `openedAtMs`), its baseline is dropped. Otherwise
 * an `is_void` that another agent set in the meantime is kept.
 */
export function saveEpisode(board: Board, agent: Agent, episode: Episode): void {
  const { openedAtMs, failedAtMs, isStirred, isVoid, isEdited } = episode;
  board.run(
    `INSERT INTO episodes (agent_id, worktree, fingerprint, opened_at, failed_at, episode, is_stirred, is_void, is_edited)
     VALUES (:id, :worktree, :fingerprint, :openedAtMs, :failedAtMs, :json, :isStirred, :isVoid, :isEdited)
     ON CONFLICT DO UPDATE SET opened_at = :openedAtMs, failed_at = :failedAtMs, episode = :json, is_stirred = :isStirred,
       is_edited = :isEdited, void_reason = iif(opened_at = :openedAtMs, void_reason, NULL),
       is_void = :isVoid OR (is_void AND opened_at = :openedAtMs), baseline = iif(opened_at = :openedAtMs, baseline, NULL)`,
    {
      ...keyOf(agent, episode),
      openedAtMs,
      failedAtMs,
      json: JSON.stringify(episode),
      isStirred: Number(isStirred),
      isVoid: Number(isVoid),
      isEdited: Number(isEdited),
    },
  );
}

/** Deletes an episode. Returns false if a concurrent hook call has closed it first. */
export function closeEpisode(board: Board, agent: Agent, episode: Episode): boolean {
  return (
    board.run(`DELETE FROM episodes WHERE ${MINE} AND fingerprint = :fingerprint`, keyOf(agent, episode)) > 0
  );
}

export function dropIdleEpisodes(board: Board): void {
  board.run("DELETE FROM episodes WHERE failed_at <= ?", oldestMs(board));
}

/**
 * The earliest failure time among the agent's episodes that still need a baseline. Undefined if none does.
 */
export function awaitsBaselineSince(board: Board, agent: Agent): number | undefined {
  return (
    board.number(
      `SELECT min(failed_at) FROM episodes WHERE ${MINE} AND baseline IS NULL AND NOT is_void
         AND episode ->> '$.runs[#-1].doesWork'`,
      ownerOf(agent),
    ) || undefined
  );
}

/**
 * Gives a baseline to each of the agent's episodes that lacks one. Given a reason instead, it marks them
 * void, so that no patch is learned from them.
 */
export function setBaselines(
  board: Board,
  agent: Agent,
  saved: { json: string; isPartial?: boolean } | SkipReason,
): void {
  const row =
    typeof saved === "string"
      ? { json: null, isPartial: 0, reason: saved }
      : { json: saved.json, isPartial: Number(saved.isPartial === true), reason: null };
  board.run(
    `UPDATE episodes SET baseline = :json, is_partial = :isPartial, is_void = :json IS NULL, void_reason = :reason
     WHERE ${MINE} AND baseline IS NULL AND NOT is_void`,
    { ...ownerOf(agent), ...row },
  );
}

const PARTIAL = `${MINE} AND is_partial AND baseline IS NOT NULL AND NOT is_void`;

export function hasPartialBaseline(board: Board, agent: Agent): boolean {
  return board.get(`SELECT 1 FROM episodes WHERE ${PARTIAL}`, ownerOf(agent)) !== undefined;
}

/**
 * Rewrites each partial baseline of the agent. It holds the write lock throughout, since hooks for several
 * edits may run at once.
 */
export function revisePartialBaselines(
  board: Board,
  agent: Agent,
  revise: (json: string, openedAtMs: number) => string,
): void {
  board.write(() => {
    const rows = board.all<{ id: number; json: string; openedAtMs: number }>(
      `SELECT rowid AS id, baseline AS json, opened_at AS openedAtMs FROM episodes WHERE ${PARTIAL}`,
      ownerOf(agent),
    );
    for (const { id, json, openedAtMs } of rows)
      board.run("UPDATE episodes SET baseline = ? WHERE rowid = ?", revise(json, openedAtMs), id);
  });
}

export function baselineOf(board: Board, agent: Agent, episode: Episode): string | undefined {
  const sql = `SELECT baseline FROM episodes WHERE ${MINE} AND fingerprint = :fingerprint`;
  return board.get<{ baseline: string | null }>(sql, keyOf(agent, episode))?.baseline ?? undefined;
}

/**
 * Records that the agent edits a file. Other agents' episodes in this worktree become void, since it can no
 * longer be known whose edit fixed their failure.
 */
export function markEditing(board: Board, agent: Agent): void {
  board.run("UPDATE episodes SET is_stirred = 1, is_edited = 1 WHERE worktree = :worktree", ownerOf(agent));
  voidOthers(board, agent);
}

/**
 * Records that something may have changed, so that a pass of the agent's failed commands is not taken for
 * flakiness.
 */
export function markEpisodesChanged(board: Board, agent: Agent): void {
  board.run(`UPDATE episodes SET is_stirred = 1 WHERE ${MINE}`, ownerOf(agent));
}

/** Records the same for the episodes of other agents in this worktree. */
export function markOthersChanged(board: Board, agent: Agent): void {
  board.run(`UPDATE episodes SET is_stirred = 1 WHERE ${OTHERS_HERE}`, ownerOf(agent));
}

export function voidOthers(board: Board, agent: Agent): void {
  board.run(
    `UPDATE episodes SET is_void = 1, void_reason = 'shared_worktree' WHERE ${OTHERS_HERE}`,
    ownerOf(agent),
  );
}

/** Other agents' episodes on any of these failures or causes, the longest-running first. */
export function othersEpisodesOn(
  board: Board,
  agent: Pick<Agent, "id">,
  fingerprints: readonly string[],
  causeKeys: readonly string[],
): { agentId: string; episode: Episode }[] {
  const rows = board.all<{ agentId: string; episode: string }>(
    `SELECT agent_id AS agentId, episode FROM episodes WHERE agent_id != :id AND failed_at > :oldestMs AND (
       fingerprint IN (SELECT value FROM json_each(:fingerprints))
       OR EXISTS (SELECT 1 FROM json_each(episode, '$.sighting.failure.causes') AS cause
         WHERE cause.value ->> 'key' IN (SELECT value FROM json_each(:keys)))
     ) ORDER BY opened_at`,
    {
      id: agent.id,
      oldestMs: oldestMs(board),
      fingerprints: JSON.stringify(fingerprints),
      keys: JSON.stringify(causeKeys),
    },
  );
  return rows.map(({ agentId, episode }) => ({ agentId, episode: JSON.parse(episode) as Episode }));
}
