import { MIB } from "../../core/limits.ts";

/** For each of the two folders. */
export const PITFALLS = { files: 5000, fileBytes: MIB, folderDepth: 3 };
/** The latest files, which a hook looks at even while their folder is unchanged. */
export const PITFALLS_IN_HAND = 10;
export const PITFALL_SECTION_CHARS_MAX = 20_000;
export const PITFALL_TITLE_CHARS_MAX = 160;
export const RULE_CHARS_MAX = 300;
export const VERSION_RANGES_MAX = 20;
/** Those that share the most words with a search are scored. */
export const PITFALLS_SCORED_MAX = 100;
export const GAPS_SHOWN_MAX = 20;
export const LOCK_FILE_BYTES_MAX = 32 * MIB;
