// Compares the results of one `library eval` query with what its case expects and forbids.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { realPath } from "../../../core/files/paths.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import type { EvalCase } from "./cases.ts";

export interface ReturnedMatch {
  id: string;
  source?: string;
  section?: string;
}

/**
 * What is needed to compare a label with a result: the folder that paths in labels are relative to, and the
 * redaction that was applied to the stored addresses of sources.
 */
export interface LabelContext {
  folder: string;
  redact: Redact;
}

/**
 * Lists the expected results that are missing and the forbidden ones that came back. The case passes if the
 * list is empty. `expect: []` means that nothing at all may be returned.
 */
export function problemsOf(
  { expect, forbid = [] }: EvalCase,
  returned: readonly ReturnedMatch[],
  labelContext: LabelContext,
): string[] {
  const isReturned = (label: string): boolean =>
    returned.some((match) => labelMatches(label, match, labelContext));
  const unwanted =
    expect?.length === 0 ? returned.map(({ source, id }) => source ?? id) : forbid.filter(isReturned);
  return [
    ...(expect ?? []).filter((label) => !isReturned(label)).map((label) => `missing: ${label}`),
    ...[...new Set(unwanted)].map((label) => `not wanted: ${label}`),
  ];
}

/**
 * True if `label` refers to this result. A label is a document's id, a path relative to the file of cases, or
 * the end of a source's address. It may end in `#` and part of a section's name:
 * `notes/backups.md#Retention`.
 */
function labelMatches(
  label: string,
  { id, source = "", section = "" }: ReturnedMatch,
  { folder, redact }: LabelContext,
): boolean {
  const [document = "", ...rest] = label.split("#");
  const file = resolve(folder, document);
  const isDocument = existsSync(file)
    ? source === redact(realPath(file))
    : [id, source].includes(document) || source.endsWith(`/${document}`);
  return isDocument && section.toLowerCase().includes(rest.join("#").toLowerCase());
}
