// The JSON form of a document in the results of `library show` and `library feedback`.
import type { Evidence, UseCounts } from "../../../knowledge/library/types.ts";
import { wholeText } from "../documents/outline.ts";
import type { ReadDocument } from "./read-document.ts";

export function headView({
  id,
  namespace,
  visibility,
  head,
}: Pick<Evidence, "id" | "namespace" | "visibility" | "head">) {
  const { kind, title, source, path, tags, category = null, claimLevel = null } = head;
  return { id, kind, title, namespace, visibility, source, path, category, tags, claim_level: claimLevel };
}

/**
 * Every section that has text. `section` is the name by which a search knows its beginning, and `counts` are
 * those of all its parts together.
 */
export function sectionViews(
  { outline, texts }: ReadDocument,
  indexed: readonly Evidence[],
  charsMax: number,
) {
  const countsByPart = new Map(indexed.map(({ section, counts }) => [section, counts]));
  return outline.flatMap((section) => {
    const { heading, under = null, remark = null } = section;
    return wholeText(section, texts, charsMax).map(({ text, parts }, index) => ({
      ...{ section: parts[0]?.name ?? heading, heading, under, remark, continues: index > 0, text, parts },
      counts: sumOf(parts.flatMap(({ name }) => countsByPart.get(name) ?? [])),
    }));
  });
}

function sumOf(all: readonly UseCounts[]): UseCounts {
  const sum: UseCounts = { returned: 0, relevant: 0, irrelevant: 0, used: 0, doubts: 0 };
  for (const use of Object.keys(sum) as (keyof UseCounts)[])
    for (const counts of all) sum[use] += counts[use];
  return sum;
}

/**
 * The document with only the section of that name or heading. A name such as "Retention (2)" means only that
 * part of it.
 */
export function narrowedTo(document: ReadDocument, name: string): ReadDocument {
  const isMeant = (other = ""): boolean => isSameName(other, name);
  const named = document.outline.flatMap((section) => {
    if (isMeant(section.parts[0])) return section;
    return section.parts.filter(isMeant).map((part) => ({ ...section, parts: [part], text: ["", ""] }));
  });
  const headed = document.outline.filter(({ heading, under }) => isMeant(heading) || isMeant(under));
  return { ...document, outline: named.length > 0 ? named : headed };
}

export const isSameName = (stored: string, typed: string): boolean =>
  stored.toLowerCase() === typed.trim().toLowerCase();
