// Stores votes, in the table `outcomes`. When a lost knowledge base is refilled, a board's copy knows only
// how many votes a fix had. Placeholder votes then keep up the fix's trust, and each is deleted when a real
// vote from that period turns up, from another board or a backup.
import type { Transaction } from "../drivers/database.ts";
import type { Sender } from "../model/access.ts";
import type { FixPayload, OutcomePayload } from "../model/events.ts";

export type Vote = Pick<OutcomePayload, "agentId" | "episode" | "outcome" | "at"> & { token?: string };

const PLACEHOLDER = "stand-in";

/**
 * Prefixes the voter's id with the token's name. A client chooses its agents' ids, so without this one token
 * could change or block another's vote. A token's name cannot contain a colon.
 */
export function castBy<Cast extends Pick<Vote, "agentId">>(
  { token }: Sender,
  vote: Cast,
): Cast & Pick<Vote, "token"> {
  return token ? { ...vote, agentId: `${token}:${vote.agentId}`, token } : vote;
}

/**
 * Adds one placeholder for each counted vote. Those from a token without admin access carry its name, so that
 * together they count as that token's single vote.
 */
export async function addPlaceholderVotes(
  transaction: Transaction,
  versionId: string,
  { successes, failures, at }: NonNullable<FixPayload["tally"]>,
  { token, isRestricted }: Sender,
): Promise<void> {
  await transaction.query(
    `INSERT INTO outcomes (version_id, agent_id, episode, outcome, at, token)
     SELECT $1, '${PLACEHOLDER}', number::text, CASE WHEN number <= $2 THEN 'success' ELSE 'failure' END,
       $4::text::timestamptz, $5
     FROM generate_series(1, $2::integer + $3::integer) AS number`,
    [versionId, successes, failures, at, isRestricted ? token : null],
  );
}

/**
 * Stores votes, and returns how many rows changed. `replaces` says when a vote overwrites the same agent's
 * earlier one in that episode. A token without admin access displaces only its own placeholders, or it could
 * wipe out many votes with its one.
 */
export async function addVotes(
  transaction: Transaction,
  versionId: string,
  votes: readonly Vote[],
  { replaces, sender }: { replaces: "always" | "if later"; sender: Sender },
): Promise<number> {
  const changed = await transaction.query(
    `WITH given AS (
       SELECT "agentId" AS agent_id, episode, outcome, at, token FROM jsonb_to_recordset($2::text::jsonb)
         AS vote ("agentId" text, episode text, outcome text, at timestamptz, token text)
     ), stand_ins AS (
       SELECT episode, outcome, at, row_number() OVER (PARTITION BY outcome ORDER BY episode) AS rank
       FROM outcomes WHERE version_id = $1 AND agent_id = '${PLACEHOLDER}' AND ($4::text IS NULL OR token = $4)
     ), unheard AS (
       SELECT outcome, count(*) AS votes FROM given
       WHERE agent_id != '${PLACEHOLDER}' AND at <= (SELECT max(at) FROM stand_ins) AND NOT EXISTS (
         SELECT FROM outcomes WHERE version_id = $1 AND (agent_id, episode) = (given.agent_id, given.episode)
       ) GROUP BY outcome
     ), relieved AS (
       DELETE FROM outcomes WHERE version_id = $1 AND agent_id = '${PLACEHOLDER}'
         AND episode IN (SELECT episode FROM stand_ins JOIN unheard USING (outcome) WHERE rank <= votes)
     )
     INSERT INTO outcomes (version_id, agent_id, episode, outcome, at, token)
     SELECT $1, agent_id, episode, outcome, at, token FROM given
     WHERE agent_id != '${PLACEHOLDER}' OR NOT EXISTS (SELECT FROM outcomes WHERE version_id = $1)
     ON CONFLICT (version_id, agent_id, episode) DO UPDATE SET outcome = excluded.outcome, at = excluded.at
     WHERE $3 OR outcomes.at < excluded.at
     RETURNING outcome`,
    [versionId, JSON.stringify(votes), replaces === "always", sender.isRestricted ? sender.token : null],
  );
  return changed.length;
}
