// Converts a card, topic or trace into the form that the indexes store: named sections of bounded length. All
// text is redacted again here, because people edit these files by hand.
import { derivedId } from "../../../core/hash.ts";
import { SEARCH_CHARS_MAX } from "../../../core/limits.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type { DocumentKind, IndexedDocument, IndexedSection } from "../../../knowledge/library/types.ts";
import { TITLE_CHARS_MAX } from "../../../work/tasks/limits.ts";
import { LIBRARY } from "../limits.ts";
import { isOnlyByModel, isOutdated, parseLibraryCard } from "./card.ts";
import type { DocumentSection, LibraryDocument } from "./document.ts";
import { identityOf } from "./identity.ts";
import { splitIntoParts } from "./sentences.ts";
import { topicSections } from "./topic.ts";
import { exchangesOf } from "./trace.ts";

type CitingSection = DocumentSection & { cites?: string[] };

/** The longest heading. It leaves room for the suffix that numbers a repeated name, such as " (2)". */
const NAME_CHARS_MAX = LIBRARY.nameChars - 10;
const OUTDATED_LABEL = "written before the source changed";

export function toIndexedDocument(
  kind: DocumentKind,
  path: string,
  document: LibraryDocument,
  redact: Redact,
): IndexedDocument {
  const { title, ...identity } = identityOf(kind, path, document);
  const line = (text: string, charsMax: number = LIBRARY.nameChars): string =>
    clip(oneLine(redact(text)), charsMax);
  const card = kind === "card" ? parseLibraryCard(document) : undefined;
  const whole = card
    ? [...withAuthorshipLabels(card.authored, document), ...card.source]
    : topicOrTraceSections(kind, document);
  const sections = splitAndName(
    whole.map((one) => ({ ...one, heading: line(one.heading, NAME_CHARS_MAX), body: redact(one.body) })),
  );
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
  return { ...identity, revision: derivedId(8, JSON.stringify(sections)), head, sections };
}

/**
 * Labels the headings of a card's authored sections, as in "Card: Summary, by MODEL". Whoever gets one as a
 * search result can then tell it from the source's own text, and sees if a model wrote it or if it is
 * outdated.
 */
function withAuthorshipLabels(
  authored: readonly DocumentSection[],
  document: LibraryDocument,
): DocumentSection[] {
  const model = document.field("written_by");
  const remarks = [
    model && `${isOnlyByModel(document) ? "by" : "begun by"} ${model}`,
    isOutdated(document) && OUTDATED_LABEL,
  ].filter(Boolean);
  const prefix = document.field("source_address") ? "Card: " : "";
  return authored.map(({ heading, body }) => ({ heading: [prefix + heading, ...remarks].join(", "), body }));
}

function topicOrTraceSections(kind: DocumentKind, document: LibraryDocument): CitingSection[] {
  if (kind === "topic") return topicSections(document);
  // The last exchange is left out until it has an answer. Otherwise an agent that searches for the user's
  // current question would get that very question as its best result.
  const exchanges = exchangesOf(document).filter(
    ({ isAnswered }, index, all) => isAnswered || index < all.length - 1,
  );
  return exchanges.map(({ at, text }) => ({ heading: at, body: text }));
}

/**
 * Cuts long sections into parts, and gives each part a name that is unique in the document: "Retention",
 * "Retention (2)". Search results, feedback and counts of use all refer to a section by that name.
 */
function splitAndName(sections: readonly CitingSection[]): IndexedSection[] {
  const [taken, counts] = [new Set<string>(), new Map<string, number>()];
  function nameFor(heading: string): string {
    for (let count = (counts.get(heading) ?? 0) + 1; ; count++) {
      const name = count === 1 ? heading : `${heading} (${count})`;
      if (taken.has(name)) continue;
      counts.set(heading, count);
      taken.add(name);
      return name;
    }
  }
  return sections.flatMap(({ heading, body, cites = [] }) =>
    splitIntoParts(body, LIBRARY.sectionChars).map((text) => ({ name: nameFor(heading), text, cites })),
  );
}
