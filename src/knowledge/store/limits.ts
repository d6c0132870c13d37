export const SHOWN_OCCURRENCES_MAX = 10;
/** Failures or fixes that are fingerprinted again in one transaction. */
export const UPGRADE_ROWS_MAX = 200;
export const FLAKY_FAILURES_PULLED_MAX = 500;
/** Rows that one transaction of retention takes from one table. */
export const PRUNE_ROWS_MAX = 2000;
