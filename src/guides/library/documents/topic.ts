import { fromInline } from "../../../core/text/markdown.ts";
import { UNNAMED } from "./card.ts";
import { hasHeading, joinAt, type Page, type Section, splitAt } from "./document.ts";

export const CONFLICTS = "Claims that may conflict";
export const STATEMENTS = "What the cards say";
/**
 * Matches a link to a card: `[label](path "CARD-ID")`. Brackets in a quoted statement are escaped, so a
 * statement cannot forge such a link.
 */
const CARD_LINK = /(?<!\\)\[((?:\\.|[^\]\\\n])*)\]\(\S+ "([^"\s]+)"\)/g;

const isWritten = (section: Section): boolean =>
  [CONFLICTS, STATEMENTS].some((heading) => hasHeading(section, heading));

const cardsLinkedIn = (body: string): string[] => [
  ...new Set([...body.matchAll(CARD_LINK)].map(([, , id = ""]) => id)),
];

/** The ids of all cards that the topic names in its front matter or links to in its generated sections. */
export function quotedCards(page: Page): string[] {
  const linked = page.sections.filter(isWritten).flatMap(({ body }) => cardsLinkedIn(body));
  return [...new Set([...Object.keys(page.map("cards")), ...linked])];
}

/**
 * Removes these cards from a topic: their statements, and every conflict in which one of them takes part. The
 * other cards' statements stay as they are.
 */
export function removeStatements(page: Page, ids: readonly string[]): void {
  const isOfOthers = (text: string): boolean => !cardsLinkedIn(text).some((id) => ids.includes(id));
  for (const section of page.sections.filter(isWritten)) {
    const { intro, sections } = splitAt(3, section.body);
    const kept = sections.filter(({ body }) => isOfOthers(body));
    section.body = [intro.split("\n").filter(isOfOthers).join("\n"), joinAt(3, kept)]
      .filter(Boolean)
      .join("\n\n");
  }
  page.sections = page.sections.filter((section) => section.body || !isWritten(section));
  const others = Object.entries(page.map("cards")).filter(([id]) => !ids.includes(id));
  page.setFields({ cards: Object.fromEntries(others) });
}

export const isBlankTopic = (page: Page): boolean => !page.intro && page.sections.length === 0;

/**
 * A topic's sections as they are indexed. Each generated section lists its cards in `cites`, as
 * `ID@REVISION`, so that a search can withhold it once one of those cards has changed.
 */
export function topicSections(page: Page): (Section & { cites?: string[] })[] {
  const revisions = page.map("cards");
  return [{ heading: UNNAMED, body: page.intro }, ...page.sections].flatMap((section) => {
    if (!isWritten(section)) return section;
    const { intro, sections } = splitAt(3, section.body);
    return [{ heading: section.heading, body: intro }, ...sections].map(({ heading, body }) => {
      const plain = asLines(body).replace(CARD_LINK, "$2, $1");
      return {
        heading,
        body: fromInline(plain),
        cites: cardsLinkedIn(body).map((id) => `${id}@${revisions[id] ?? ""}`),
      };
    });
  });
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
