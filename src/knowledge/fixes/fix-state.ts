// SQL expressions, over a row of `CURRENT_FIXES`, for a fix's kind and state.
import { FAILING_FIX } from "../limits.ts";
import { STATES_IN_USE } from "../model/fixes.ts";

/** This must agree with `fixKindOf`. */
export const FIX_KIND = `CASE WHEN change IS NULL THEN 'note' WHEN change ? 'kind' THEN change ->> 'kind'
  WHEN change -> 'files' = '[]' THEN 'setup' ELSE 'patch' END`;

/** This must agree with `fixStateOf`. */
export const FIX_STATE = `CASE WHEN current.verdict = 'rejected' THEN 'rejected'
  WHEN current.failures >= ${FAILING_FIX.failures} AND current.trust < ${FAILING_FIX.trust} THEN 'failing'
  WHEN current.verdict = 'approved' THEN 'offered'
  WHEN quiet_until < now() THEN 'expired'
  WHEN change ->> 'doubt' IN ('tests_weakened', 'unsafe') THEN 'flagged'
  WHEN quiet_until IS NOT NULL THEN 'quiet' ELSE 'offered' END`;

export const IS_IN_USE = `${FIX_STATE} IN (${STATES_IN_USE.map((state) => `'${state}'`)})`;
