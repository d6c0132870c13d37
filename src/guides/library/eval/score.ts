import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { realPath } from "../../../core/files/paths.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import type { Case } from "./cases.ts";

export interface Returned {
  id: string;
  source?: string;
  section?: string;
}

/** Where the paths in labels start, and how a source's address was stored. */
export interface Naming {
  folder: string;
  redact: Redact;
}

/** None where the case passes. */
export function problemsOf(
  { expect, forbid = [] }: Case,
  returned: readonly Returned[],
  naming: Naming,
): string[] {
  const isReturned = (label: string): boolean => returned.some((match) => names(label, match, naming));
  const unwanted =
    expect?.length === 0 ? returned.map(({ source, id }) => source ?? id) : forbid.filter(isReturned);
  return [
    ...(expect ?? []).filter((label) => !isReturned(label)).map((label) => `missing: ${label}`),
    ...[...new Set(unwanted)].map((label) => `not wanted: ${label}`),
  ];
}

/** A label is an id, a file beside the cases or the end of an address, and may add `#` and a part of a section's name. */
function names(
  label: string,
  { id, source = "", section = "" }: Returned,
  { folder, redact }: Naming,
): boolean {
  const [document = "", ...rest] = label.split("#");
  const file = resolve(folder, document);
  const isDocument = existsSync(file)
    ? source === redact(realPath(file))
    : [id, source].includes(document) || source.endsWith(`/${document}`);
  return isDocument && section.toLowerCase().includes(rest.join("#").toLowerCase());
}
