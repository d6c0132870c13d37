import { REQUEST_LIMITS } from "../knowledge/limits.ts";

/** The most matches on one page of a search. */
export const SEARCH_MATCHES_MAX = 100;
/** A page is cut from all the matches up to its end, and one call of the knowledge base must hold those. */
export const SEARCH_OFFSET_MAX = REQUEST_LIMITS.rows - SEARCH_MATCHES_MAX;
/** How many tasks are listed beside the first page of other matches. */
export const SEARCH_TASKS_BESIDE_MAX = 5;
export const EXPLAINED_TEXT_CHARS_MAX = 20_000;
export const ASK_EVIDENCE_DEFAULT = 6;
