// Finds values whose name is in a neighbouring field, as in `{ "name": "DB_PASSWORD", "value": "…" }`. That
// field is called the record's label here.

import type { NamedValue } from "../code-references.ts";
import { RECORD_FIELDS_MAX } from "../limits.ts";
import { CREDENTIAL_HEADER, type SecretNameKind, secretKindOf, toSnakeCase } from "../names.ts";

/** The names of label fields. */
export const LABELS = "name|key|id|header|variable|property|field|param|parameter|option|setting|path|type";
/** The names of fields by which a record declares itself secret: `"sensitive": true`. */
export const SECRET_FLAGS = "sensitive|secret|secure|masked|no_?echo";
export const SECURE_TYPE = "SecureString";

const LABEL = new RegExp(`(?:^|_)(?:${LABELS})$`);
const SECRET_FLAG = new RegExp(`^(?:is_)?(?:${SECRET_FLAGS})$`);
const HOLDS_VALUE =
  /(?:^|_)values?$|^(?:val|default|string|secret_string|plaintext|content|before|after|old|new|current|result)$/;
const NAME = /^[\w./: -]{2,120}$/;

/** A field that may hold a secret, with the name that suggests so. */
export interface SecretCandidate {
  field: NamedValue;
  name: string;
  nameKind: SecretNameKind;
}

/** Whether a field's name only says that it holds the value, as `value`, `default` and `after` do. */
export function isValueField(name: string): boolean {
  return HOLDS_VALUE.test(toSnakeCase(name));
}

/** What a label or a secret flag says about its record's value. Undefined for any other field. */
export function secretKindOfField(name: string, value: string): SecretNameKind | undefined {
  const words = toSnakeCase(name);
  if (SECRET_FLAG.test(words)) return value.toLowerCase() === "true" ? "password" : undefined;
  return LABEL.test(words) ? secretKindOfLabel(value) : undefined;
}

export function secretKindOfLabel(label: string): SecretNameKind | undefined {
  if (label.toLowerCase() === SECURE_TYPE.toLowerCase() || CREDENTIAL_HEADER.test(label)) return "password";
  return NAME.test(label) ? secretKindOf(label) : undefined;
}

/**
 * The value fields that belong to a secret's label. One block may hold several records in a row, separated
 * only by the label's field recurring, and a value may come before or after its label. In doubt both count.
 */
export function candidatesInRecords(text: string, fields: NamedValue[]): SecretCandidate[] {
  const firstValueAt = fields.findIndex(({ name }) => isValueField(name));
  const lastValueAt = fields.findLastIndex(({ name }) => isValueField(name));
  return fields.flatMap((label, index) => {
    const nameKind = firstValueAt >= 0 && secretKindOfField(label.name, label.value.text);
    if (!nameKind) return [];
    const valuesAmong = (neighbours: NamedValue[]): NamedValue[] => {
      const next = neighbours.findIndex(({ name, nameAt }) => name === label.name && nameAt !== label.nameAt);
      return neighbours.slice(0, next < 0 ? undefined : next).filter(({ name }) => isValueField(name));
    };
    const before = valuesAmong(fields.slice(Math.max(0, index - RECORD_FIELDS_MAX), index).reverse());
    const after = valuesAmong(fields.slice(index + 1, index + 1 + RECORD_FIELDS_MAX));
    const isOnItsLine = ({ nameAt }: NamedValue): boolean =>
      !text.slice(Math.min(nameAt, label.nameAt), Math.max(nameAt, label.nameAt)).includes("\n");
    // If a label follows the last value, the records have their values first.
    const endsWithLabel = fields
      .slice(lastValueAt, lastValueAt + RECORD_FIELDS_MAX)
      .some(({ name }) => name === label.name);
    const mayBeBefore =
      after.length === 0 || endsWithLabel || (before.some(isOnItsLine) && !after.some(isOnItsLine));
    const mayBeAfter = !before.some(isOnItsLine) || after.some(isOnItsLine);
    const values = [...(mayBeBefore ? before : []), ...(mayBeAfter ? after : [])];
    return values.map((field) => ({ field, name: label.value.text, nameKind }));
  });
}
