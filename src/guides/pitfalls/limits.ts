import { MIB } from "../../core/limits.ts";

/** These limits apply separately to the project's folder and to the personal one. */
export const PITFALLS = { files: 5000, fileBytes: MIB, folderDepth: 3 };
/** A hook checks this many of the newest files for edits, even if their folder's listing is unchanged. */
export const RECENT_PITFALLS_CHECKED = 10;
export const PITFALL_SECTION_CHARS_MAX = 20_000;
export const PITFALL_TITLE_CHARS_MAX = 160;
export const RULE_CHARS_MAX = 300;
export const VERSION_RANGES_MAX = 20;
/** This many pitfalls are scored at a time. `recall` stops after those that share the most words with the failure. */
export const PITFALLS_SCORED_MAX = 100;
/** `consolidate` lists at most this many recurring failures that have no pitfall. */
export const GAPS_SHOWN_MAX = 20;
export const LOCK_FILE_BYTES_MAX = 32 * MIB;
