// Converts a card, topic or trace into the form that the indexes store: named sections of bounded length. All
// text is redacted again here, because people edit these files by hand.
import { derivedId } from "../../../core/hash.ts";
import { SEARCH_CHARS_MAX } from "../../../core/limits.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type {
  DocumentKind,
  IndexedDocument,
  IndexedSection,
} from "../../../knowledge/library/library-index.ts";
import { TITLE_CHARS_MAX } from "../../../work/tasks/limits.ts";
import { LIBRARY } from "../limits.ts";
import { cardOf, isOnlyByModel, isOutdated } from "./card.ts";
import type { Page, Section } from "./document.ts";
import { identityOf } from "./identity.ts";
import { partsOfText } from "./sentences.ts";
import { topicSections } from "./topic.ts";
import { exchangesOf } from "./trace.ts";

type Cited = Section & { cites?: string[] };

/** The longest heading. It leaves room for the suffix that numbers a repeated name, such as " (2)". */
const NAME_CHARS_MAX = LIBRARY.nameChars - 10;
const BEFORE_CHANGE = "written before the source changed";

export function documentOf(kind: DocumentKind, path: string, page: Page, redact: Redact): IndexedDocument {
  const { title, ...identity } = identityOf(kind, path, page);
  const line = (text: string, charsMax: number = LIBRARY.nameChars): string =>
    clip(oneLine(redact(text)), charsMax);
  const card = kind === "card" ? cardOf(page) : undefined;
  const whole = card ? [...marked(card.written, page), ...card.source] : otherSections(kind, page);
  const sections = inParts(
    whole.map((one) => ({ ...one, heading: line(one.heading, NAME_CHARS_MAX), body: redact(one.body) })),
  );
  const head = {
    kind,
    title: line(title, TITLE_CHARS_MAX),
    source: line(page.field("source_address") || path, SEARCH_CHARS_MAX),
    path,
    tags: page
      .list("tags")
      .slice(0, LIBRARY.tags)
      .map((tag) => line(tag)),
    category: line(page.field("category")) || undefined,
    claimLevel: card?.claimLevel,
  };
  return { ...identity, revision: derivedId(8, JSON.stringify(sections)), head, sections };
}

/**
 * Labels the headings of a card's authored sections, as in "Card: Summary, by MODEL". Whoever gets one as a
 * search result can then tell it from the source's own text, and sees if a model wrote it or if it is
 * outdated.
 */
function marked(written: readonly Section[], page: Page): Section[] {
  const model = page.field("written_by");
  const remarks = [
    model && `${isOnlyByModel(page) ? "by" : "begun by"} ${model}`,
    isOutdated(page) && BEFORE_CHANGE,
  ].filter(Boolean);
  const prefix = page.field("source_address") ? "Card: " : "";
  return written.map(({ heading, body }) => ({ heading: [prefix + heading, ...remarks].join(", "), body }));
}

function otherSections(kind: DocumentKind, page: Page): Cited[] {
  if (kind === "topic") return topicSections(page);
  // The last exchange is left out until it has an answer. Otherwise an agent that searches for the user's
  // current question would get that very question as its best result.
  const exchanges = exchangesOf(page).filter(
    ({ isAnswered }, index, all) => isAnswered || index < all.length - 1,
  );
  return exchanges.map(({ at, text }) => ({ heading: at, body: text }));
}

/**
 * Cuts long sections into parts, and gives each part a name that is unique in the document: "Retention",
 * "Retention (2)". Search results, feedback and counts of use all refer to a section by that name.
 */
function inParts(sections: readonly Cited[]): IndexedSection[] {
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
    partsOfText(body, LIBRARY.sectionChars).map((text) => ({ name: nameFor(heading), text, cites })),
  );
}
