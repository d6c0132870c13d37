// Votes. After a loss, a board's copy gives only their number. Stand-ins then hold the fix's trust, and
// each gives way to a real vote of its time that turns up, from another board or a backup.
import type { Transaction } from "../drivers/database.ts";
import type { FixPayload, OutcomePayload } from "../events.ts";
import type { Sender } from "../upkeep.ts";

export type Vote = Pick<OutcomePayload, "agentId" | "episode" | "outcome" | "at"> & { token?: string };

const PLACEHOLDER = "stand-in";

/**
 * A vote as it is stored. A client chooses its agents' ids, so each token has ids of its own, and cannot
 * change or block another token's vote. No token's name holds a colon.
 */
export function castBy<Cast extends Pick<Vote, "agentId">>(
  { token }: Sender,
  vote: Cast,
): Cast & Pick<Vote, "token"> {
  return token ? { ...vote, agentId: `${token}:${vote.agentId}`, token } : vote;
}

/** A count from an ordinary token is only that token's word, and so makes one vote. */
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
 * With `replaces`, a vote takes the place of its agent's earlier one. An ordinary token's votes relieve only
 * its own stand-ins, or it could wipe out many votes with its one. Returns how many rows changed.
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
