/** A shorter value could be any word or number, so it is hidden only after a name such as `password`. */
export const SECRET_CHARS_MIN = 6;

/** Only this much of an unquoted value is examined, which keeps redaction linear. All of it is hidden. */
export const JUDGED_VALUE_CHARS_MAX = 128;

/** A shorter value is never taken for a generated token by its characters alone. */
export const GENERATED_CHARS_MIN = 12;

/** How far along its line redaction looks from a name or a value, for what stands before or after it. */
export const CONTEXT_CHARS_MAX = 400;

/** How deep the outline of JSON, YAML and the like goes. Deeper blocks count as part of the last one. */
export const NESTING_MAX = 40;

/** How many fields of a record may lie between `name: DB_PASSWORD` and its `value`. */
export const RECORD_FIELDS_MAX = 16;

/** How far around a secret's name the text is outlined. A block that has begun is read to its end. */
export const RECORD_CHARS_MAX = 3000;
