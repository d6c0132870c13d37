// Converts a card, topic or trace into the form that the indexes store: named sections of bounded length, and
// an outline from which the file's own sections are put together again. All text is redacted again here,
// because people edit these files by hand.
import { derivedId } from "../../../core/hash.ts";
import { SEARCH_CHARS_MAX } from "../../../core/limits.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type { DocumentKind, IndexedDocument, IndexedSection } from "../../../knowledge/library/types.ts";
import { TITLE_CHARS_MAX } from "../../../work/tasks/limits.ts";
import { LIBRARY } from "../limits.ts";
import { parseLibraryCard, SOURCE_TEXT_HEADING } from "./card.ts";
import type { LibraryDocument } from "./document.ts";
import { fileSectionsOf } from "./file-sections.ts";
import { identityOf } from "./identity.ts";
import { textAround } from "./outline.ts";
import { splitIntoParts } from "./sentences.ts";

/** The longest heading. It leaves room for the suffix that numbers a repeated name, such as " (2)". */
const NAME_CHARS_MAX = LIBRARY.nameChars - 10;

export function toIndexedDocument(
  kind: DocumentKind,
  path: string,
  document: LibraryDocument,
  redact: Redact,
): Required<IndexedDocument> {
  const { title, ...identity } = identityOf(kind, path, document);
  const line = (text: string, charsMax: number = LIBRARY.nameChars): string =>
    clip(oneLine(redact(text)), charsMax);
  const card = kind === "card" ? parseLibraryCard(document) : undefined;
  const all = fileSectionsOf(kind, document, card).map((section) => ({
    ...section,
    text: redact(section.body),
    parts: [] as IndexedSection[],
  }));

  // A card's authored text is indexed before its source's, wherever the file has it.
  const isSource = ({ under }: { under?: string }): number => Number(under === SOURCE_TEXT_HEADING);
  const inIndexOrder = all.toSorted((first, second) => isSource(first) - isSource(second));
  const nameFor = uniqueNames();
  for (const section of inIndexOrder) {
    const { indexed, body, text, cites = [] } = section;
    if (!indexed) continue;
    const heading = line(indexed.heading, NAME_CHARS_MAX);
    const texts = splitIntoParts(indexed.body === body ? text : redact(indexed.body), LIBRARY.sectionChars);
    section.parts = texts.map((part) => ({ name: nameFor(heading), text: part, cites }));
  }
  const sections = inIndexOrder.flatMap(({ parts }) => parts);
  const outline = all.map(({ heading, under, remark, text, parts, cites = [] }) => ({
    heading: line(heading),
    ...(under && { under: line(under) }),
    ...(remark && { remark: line(remark) }),
    parts: parts.map(({ name }) => name),
    text: textAround(text, parts),
    cites,
  }));
  const head = {
    kind,
    title: line(title, TITLE_CHARS_MAX),
    source: line(document.field("source_address") || path, SEARCH_CHARS_MAX),
    path,
    tags: document
      .list("tags")
      .slice(0, LIBRARY.tags)
      .map((tag) => line(tag)),
    category: line(document.field("category")) || undefined,
    claimLevel: card?.claimLevel,
  };
  return { ...identity, revision: derivedId(8, JSON.stringify(sections)), head, sections, outline };
}

/**
 * Returns a function that gives each part a name that is unique in the document: "Retention", "Retention
 * (2)". Search results, feedback and counts of use all refer to a part by that name.
 */
function uniqueNames(): (heading: string) => string {
  const [taken, counts] = [new Set<string>(), new Map<string, number>()];
  return (heading) => {
    for (let count = (counts.get(heading) ?? 0) + 1; ; count++) {
      const name = count === 1 ? heading : `${heading} (${count})`;
      if (taken.has(name)) continue;
      counts.set(heading, count);
      taken.add(name);
      return name;
    }
  };
}
