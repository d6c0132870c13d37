// Votes. After a loss, a board's copy gives only their number. Stand-ins then hold the fix's trust, and
// each gives way to a real vote of its time that turns up, from another board or a backup.
import type { Transaction } from "../../drivers/database.ts";
import type { FixPayload, OutcomePayload } from "../../events.ts";

export type Vote = Pick<OutcomePayload, "agentId" | "episode" | "outcome" | "at">;

const STAND_IN = "stand-in";

export async function addStandIns(
  transaction: Transaction,
  versionId: string,
  { successes, failures, at }: NonNullable<FixPayload["tally"]>,
): Promise<void> {
  await transaction.query(
    `INSERT INTO outcomes (version_id, agent_id, episode, outcome, at)
     SELECT $1, '${STAND_IN}', number::text, CASE WHEN number <= $2 THEN 'success' ELSE 'failure' END, $4::text::timestamptz
     FROM generate_series(1, $2::integer + $3::integer) AS number`,
    [versionId, successes, failures, at],
  );
}

/** With `replaces`, a vote takes the place of its agent's earlier one. Returns how many rows changed. */
export async function addVotes(
  transaction: Transaction,
  versionId: string,
  votes: readonly Vote[],
  { replaces }: { replaces: "always" | "if later" },
): Promise<number> {
  const changed = await transaction.query(
    `WITH given AS (
       SELECT "agentId" AS agent_id, episode, outcome, at
       FROM jsonb_to_recordset($2::text::jsonb) AS vote ("agentId" text, episode text, outcome text, at timestamptz)
     ), stand_ins AS (
       SELECT episode, outcome, at, row_number() OVER (PARTITION BY outcome ORDER BY episode) AS rank
       FROM outcomes WHERE version_id = $1 AND agent_id = '${STAND_IN}'
     ), unheard AS (
       SELECT outcome, count(*) AS votes FROM given
       WHERE agent_id != '${STAND_IN}' AND at <= (SELECT max(at) FROM stand_ins) AND NOT EXISTS (
         SELECT FROM outcomes WHERE version_id = $1 AND (agent_id, episode) = (given.agent_id, given.episode)
       ) GROUP BY outcome
     ), relieved AS (
       DELETE FROM outcomes WHERE version_id = $1 AND agent_id = '${STAND_IN}'
         AND episode IN (SELECT episode FROM stand_ins JOIN unheard USING (outcome) WHERE rank <= votes)
     )
     INSERT INTO outcomes SELECT $1, agent_id, episode, outcome, at FROM given
     WHERE agent_id != '${STAND_IN}' OR NOT EXISTS (SELECT FROM outcomes WHERE version_id = $1)
     ON CONFLICT (version_id, agent_id, episode) DO UPDATE SET outcome = excluded.outcome, at = excluded.at
     WHERE $3 OR outcomes.at < excluded.at
     RETURNING outcome`,
    [versionId, JSON.stringify(votes), replaces === "always"],
  );
  return changed.length;
}
