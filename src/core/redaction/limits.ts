/** Shorter values are hidden only behind a name that leaves no doubt: they could be any word or number. */
export const SECRET_CHARS_MIN = 6;

/** An unquoted value is judged by this much of its start, which keeps redaction linear. All of it is hidden. */
export const JUDGED_VALUE_CHARS_MAX = 128;

/** Shorter values are never taken for tokens by their looks alone. */
export const MACHINE_MADE_CHARS_MIN = 12;

/** How far along its line redaction looks from a name or a value, for what stands before or after it. */
export const CONTEXT_CHARS_MAX = 400;

/** Blocks within blocks that redaction keeps track of. Deeper ones count as part of the last. */
export const NESTING_MAX = 40;

/** How many fields of one record may lie between a telling name and its value. */
export const RECORD_FIELDS_MAX = 16;

/** How far from a telling name its record is looked for. A block that has begun is read to its end. */
export const RECORD_CHARS_MAX = 3000;
