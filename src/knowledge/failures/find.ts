import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { queryRow } from "../drivers/database.ts";
import { FIX_STATE } from "../fixes/fix-state.ts";
import { FAILURE_FILTERS, FAILURE_ORDERS, type KnownFailure } from "../model/failures.ts";
import { LATEST_FIRST, readFailures } from "./failures.ts";
import { IS_PREEXISTING } from "./flaky-and-preexisting.ts";
import { FIXED_FAILURES, failuresWithFixWhere, LACKS_FIX } from "./its-fixes.ts";

const FILTERS: Record<(typeof FAILURE_FILTERS)[number], string> = {
  unfixed: LACKS_FIX,
  fixed: `id IN (${FIXED_FAILURES})`,
  flagged: `id IN (${failuresWithFixWhere(`${FIX_STATE} = 'flagged'`)})`,
  preexisting: IS_PREEXISTING,
  flaky: "retries_passed > 0",
};

export const MOST_REPEATED_FIRST = `occurrences DESC, ${LATEST_FIRST}`;

const HAS_WORDS = `NOT EXISTS (SELECT FROM unnest($2::text[]) AS word
  WHERE strpos(lower(concat_ws(' ', headline, tool, code, fingerprint)), lower(word)) = 0)`;

/**
 * Gives a page of the failures that pass the filter, and how many there are in all. Each of `words` must be
 * in a failure's headline, tool, code or fingerprint.
 */
export const findFailuresCall = defineCall({
  name: "findFailures",
  needs: "read",
  input: z.extend(field.page, {
    offset: field.offset,
    words: field.names(),
    filter: z.optional(z.enum(FAILURE_FILTERS)),
    order: z.optional(z.enum(FAILURE_ORDERS)),
  }),
  run({ db }, request): Promise<{ failures: KnownFailure[]; total: number }> {
    const { projectId, words, filter, limit, offset = 0 } = request;
    const found = `FROM failures WHERE project_id = $1 AND ${HAS_WORDS} AND ${filter ? FILTERS[filter] : "true"}`;
    const order = request.order === "repeats" ? MOST_REPEATED_FIRST : LATEST_FIRST;
    const page = `SELECT * ${found} ORDER BY ${order} LIMIT $3 OFFSET $4`;
    return db.transaction(
      async (snapshot) => ({
        failures: await readFailures(snapshot, { page, order }, [projectId, words, limit, offset]),
        ...(await queryRow<{ total: number }>(snapshot, `SELECT count(*) AS total ${found}`, [
          projectId,
          words,
        ])),
      }),
      "snapshot",
    );
  },
});
