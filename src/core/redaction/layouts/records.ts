// Values whose telling name is in a neighbouring field, as in `{ "name": "DB_PASSWORD", "value": "…" }`.

import type { Assignment } from "../code-references.ts";
import { RECORD_FIELDS_MAX } from "../limits.ts";
import { CREDENTIAL_HEADER, type Secrecy, secrecyOf, wordsOf } from "../names.ts";

/** The fields that say what a record is about. */
export const LABELS = "name|key|id|header|variable|property|field|param|parameter|option|setting|path|type";
/** The fields by which a record calls itself secret. */
export const MARKS = "sensitive|secret|secure|masked|no_?echo";
export const SECURE_TYPE = "SecureString";

const LABEL = new RegExp(`(?:^|_)(?:${LABELS})$`);
const MARK = new RegExp(`^(?:is_)?(?:${MARKS})$`);
const HOLDS_VALUE =
  /(?:^|_)values?$|^(?:val|default|string|secret_string|plaintext|content|before|after|old|new|current|result)$/;
const NAME = /^[\w./: -]{2,120}$/;

/** A field that may hold a secret, with the name that says so. */
export interface Suspect {
  field: Assignment;
  name: string;
  secrecy: Secrecy;
}

export function holdsValue(name: string): boolean {
  return HOLDS_VALUE.test(wordsOf(name));
}

/** How surely the record of this field holds a secret. */
export function secrecyToldBy(name: string, value: string): Secrecy | undefined {
  const words = wordsOf(name);
  if (MARK.test(words)) return value.toLowerCase() === "true" ? "password" : undefined;
  return LABEL.test(words) ? secrecyOfLabel(value) : undefined;
}

export function secrecyOfLabel(label: string): Secrecy | undefined {
  if (label.toLowerCase() === SECURE_TYPE.toLowerCase() || CREDENTIAL_HEADER.test(label)) return "password";
  return NAME.test(label) ? secrecyOf(label) : undefined;
}

/** One block may hold several records in a row, with nothing between them but the same label again. */
export function suspectsInRecords(text: string, fields: Assignment[]): Suspect[] {
  const firstValueAt = fields.findIndex(({ name }) => holdsValue(name));
  const lastValueAt = fields.findLastIndex(({ name }) => holdsValue(name));
  return fields.flatMap((label, index) => {
    const secrecy = firstValueAt >= 0 && secrecyToldBy(label.name, label.value.text);
    if (!secrecy) return [];
    const valuesAmong = (neighbours: Assignment[]): Assignment[] => {
      const next = neighbours.findIndex(({ name, nameAt }) => name === label.name && nameAt !== label.nameAt);
      return neighbours.slice(0, next < 0 ? undefined : next).filter(({ name }) => holdsValue(name));
    };
    const before = valuesAmong(fields.slice(Math.max(0, index - RECORD_FIELDS_MAX), index).reverse());
    const after = valuesAmong(fields.slice(index + 1, index + 1 + RECORD_FIELDS_MAX));
    const isOnItsLine = ({ nameAt }: Assignment): boolean =>
      !text.slice(Math.min(nameAt, label.nameAt), Math.max(nameAt, label.nameAt)).includes("\n");
    // The values come first if a label is left over at the end.
    const labelsClose = fields
      .slice(lastValueAt, lastValueAt + RECORD_FIELDS_MAX)
      .some(({ name }) => name === label.name);
    const mayBeBefore =
      after.length === 0 || labelsClose || (before.some(isOnItsLine) && !after.some(isOnItsLine));
    const mayBeAfter = !before.some(isOnItsLine) || after.some(isOnItsLine);
    const values = [...(mayBeBefore ? before : []), ...(mayBeAfter ? after : [])];
    return values.map((field) => ({ field, name: label.value.text, secrecy }));
  });
}
