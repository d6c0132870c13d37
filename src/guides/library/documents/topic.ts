// The format of a topic, the document that quotes the cards on one subject. waysign generates two of its
// sections (in topics/write-statements.ts), and everything else in the file is the user's. The front matter
// field `cards` maps the id of each quoted card to the revision that was quoted.
import { fromInline } from "../../../core/text/markdown.ts";
import { sectionsWithIntro } from "./card.ts";
import {
  type DocumentSection,
  type FileSection,
  hasHeading,
  joinWithHeadings,
  type LibraryDocument,
  splitAtHeadings,
} from "./document.ts";

export const CONFLICTS_HEADING = "Claims that may conflict";
export const STATEMENTS_HEADING = "What the cards say";
/**
 * Matches a link to a card: `[label](path "CARD-ID")`. Brackets in a quoted statement are escaped, so a
 * statement cannot forge such a link.
 */
const CARD_LINK = /(?<!\\)\[((?:\\.|[^\]\\\n])*)\]\(\S+ "([^"\s]+)"\)/g;

const isGenerated = (section: DocumentSection): boolean =>
  [CONFLICTS_HEADING, STATEMENTS_HEADING].some((heading) => hasHeading(section, heading));

export const cardsLinkedIn = (body: string): string[] => [
  ...new Set([...body.matchAll(CARD_LINK)].map(([, , id = ""]) => id)),
];

/** The ids of all cards that the topic names in its front matter or links to in its generated sections. */
export function quotedCards(document: LibraryDocument): string[] {
  const linked = document.sections.filter(isGenerated).flatMap(({ body }) => cardsLinkedIn(body));
  return [...new Set([...Object.keys(document.map("cards")), ...linked])];
}

/**
 * Removes these cards from a topic: their statements, and every conflict in which one of them takes part. The
 * other cards' statements stay as they are.
 */
export function removeStatements(document: LibraryDocument, ids: readonly string[]): void {
  const isOfOthers = (text: string): boolean => !cardsLinkedIn(text).some((id) => ids.includes(id));
  for (const section of document.sections.filter(isGenerated)) {
    const { intro, sections } = splitAtHeadings(3, section.body);
    const kept = sections.filter(({ body }) => isOfOthers(body));
    section.body = [intro.split("\n").filter(isOfOthers).join("\n"), joinWithHeadings(3, kept)]
      .filter(Boolean)
      .join("\n\n");
  }
  document.sections = document.sections.filter((section) => section.body || !isGenerated(section));
  const others = Object.entries(document.map("cards")).filter(([id]) => !ids.includes(id));
  document.setFields({ cards: Object.fromEntries(others) });
}

export const isBlankTopic = (document: LibraryDocument): boolean =>
  !document.intro && document.sections.length === 0;

/**
 * A topic's sections. Each generated one lists its cards in `cites`, as `ID@REVISION`, so that it can be
 * withheld once one of those cards has changed.
 */
export function topicSections(document: LibraryDocument): FileSection[] {
  const revisions = document.map("cards");
  return sectionsWithIntro(document).flatMap((section): FileSection[] => {
    if (!isGenerated(section)) return [{ ...section, indexed: section }];
    const { intro, sections } = splitAtHeadings(3, section.body);
    const lead = intro ? [{ heading: section.heading, body: intro }] : [];
    return [...lead, ...sections.map((one) => ({ ...one, under: section.heading }))].map((one) => ({
      ...one,
      indexed: { heading: one.heading, body: fromInline(asLines(one.body).replace(CARD_LINK, "$2, $1")) },
      cites: cardsLinkedIn(one.body).map((id) => `${id}@${revisions[id] ?? ""}`),
    }));
  });
}

/** Rewrites each link to a card. `label` is the link's Markdown, which names a section and a claim level. */
export function replaceCardLinks(text: string, rewrite: (id: string, label: string) => string): string {
  return text.replace(CARD_LINK, (_, label: string, id: string) => rewrite(id, label));
}

/** Turns a conflict's table into a list with one claim per line, which is easier for an agent to read. */
function asLines(body: string): string {
  const [, , claims] = body.split("\n");
  if (!body.startsWith("|") || !claims) return body;
  const cells = claims.split(/(?<!\\)\|/).map((cell) => cell.trim());
  return cells
    .filter(Boolean)
    .map((cell) => `- ${cell}`)
    .join("\n");
}
