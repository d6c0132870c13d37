// How the playbook operations load the playbooks and find an entry by its id.
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { text } from "../../../core/operations/fields.ts";
import { closest } from "../../../core/search/spelling.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { PLAYBOOKS } from "../../../knowledge/limits.ts";
import { guidanceWarnings } from "../matching/find.ts";
import { type Guidance, readGuidance } from "../packages.ts";
import { allPlaybooksBad, findById } from "../playbooks.ts";

export const entryId = (description: string) => text(description, PLAYBOOKS.textChars);

/** Loads the playbooks and packages, and warns of any that were left out. Throws if every file is bad. */
export async function loadGuidance(context: Context): Promise<Guidance> {
  const guidance = await readGuidance(context.workspace);
  const { warnings, faults } = guidanceWarnings(guidance);
  if (faults) throw allPlaybooksBad(faults);
  for (const warning of warnings) context.warn(warning);
  return guidance;
}

const IDS_NAMED_MAX = 8;
const NAME_CHARS_MAX = 60;

export function unknownEntry(noun: string, name: string, entries: readonly { id: string }[]): WaysignError {
  const ids = entries.map(({ id }) => id);
  return new WaysignError("not_found", {
    message: `No playbook here has the ${noun} ${clip(oneLine(name), NAME_CHARS_MAX)}.`,
    next: alternativesTo(name, ids),
  });
}

function alternativesTo(name: string, ids: readonly string[]): string {
  if (ids.length === 0) return "Write one, or begin with `waysign playbook add starter`.";
  const meant = closest(name, ids);
  if (meant) return `Did you mean ${meant}?`;
  return `There are ${ids.slice(0, IDS_NAMED_MAX).join(", ")}${ids.length > IDS_NAMED_MAX ? " and more" : ""}.`;
}

export function requireEntry<Entry extends { id: string }>(
  noun: string,
  entries: readonly Entry[],
  id: string,
): Entry {
  const entry = findById(entries, id.trim());
  if (entry) return entry;
  throw unknownEntry(noun, id, entries);
}
