// A page as the index takes it. People edit these files, so all of it is redacted again.
import { derivedId } from "../../core/hash.ts";
import { SEARCH_CHARS_MAX } from "../../core/limits.ts";
import type { Redact } from "../../core/redaction/redact.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import type { DocumentKind, IndexedDocument, IndexedSection } from "../../knowledge/library/library-index.ts";
import { TITLE_CHARS_MAX } from "../../work/tasks/limits.ts";
import { cardOf, isOnlyByModel, isOutdated } from "./cards/card.ts";
import { exchangesOf } from "./conversations/exchanges.ts";
import { LIBRARY } from "./limits.ts";
import { identityOf } from "./pages/identity.ts";
import type { Page, Section } from "./pages/page.ts";
import { partsOfText } from "./sentences.ts";
import { topicSections } from "./topics/page.ts";

type Cited = Section & { cites?: string[] };

/** Leaves room for the number of a part. */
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

/** A reader must be able to tell the source's words from a model's, and from those about an earlier text. */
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
  // A question that is still being worked on would be the best match for itself.
  const exchanges = exchangesOf(page).filter(
    ({ isAnswered }, index, all) => isAnswered || index < all.length - 1,
  );
  return exchanges.map(({ at, text }) => ({ heading: at, body: text }));
}

/** Each has a name of its own, by which it is known from then on. */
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
