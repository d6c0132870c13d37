// The format of a topic, the document that quotes the cards on one subject. waysign generates two of its
// sections (in topics/write-statements.ts), and everything else in the file is the user's. The front matter
// field `cards` maps the id of each quoted card to the revision that was quoted.
import { posix } from "node:path";
import { fromInline, inline, linkTarget } from "../../../core/text/markdown.ts";
import { TOPIC } from "../limits.ts";
import { conflictsAmong } from "../topics/conflicts.ts";
import { type Member, type Statement, statementsOf } from "../topics/statements.ts";
import { UNNAMED } from "./card.ts";
import { hasHeading, joinAt, type Page, type Section, splitAt } from "./document.ts";

const CONFLICTS = "Claims that may conflict";
const STATEMENTS = "What the cards say";
/**
 * Matches a link to a card: `[label](path "CARD-ID")`. Brackets in a quoted statement are escaped, so a
 * statement cannot forge such a link.
 */
const CARD_LINK = /(?<!\\)\[((?:\\.|[^\]\\\n])*)\]\(\S+ "([^"\s]+)"\)/g;

/** Replaces the generated sections of the topic at `path`, and returns the number of conflicts found. */
export function writeStatements(page: Page, path: string, members: readonly Member[]): number {
  const statements = members.map((member) => statementsOf(member, page.title));
  const conflicts = conflictsAmong(members, statements, page.title);
  const cited = (statement: Statement): string => citedText(statement, path);
  const byCard = members.map(({ entry }, index) => {
    const own = statements[index]?.slice(0, TOPIC.statementsPerCard) ?? [];
    const lines = own.length > 0 ? own : [{ text: "It has no prose to quote.", section: "card", entry }];
    return { heading: entry.title, body: lines.map((statement) => `- ${cited(statement)}`).join("\n") };
  });
  const tables = conflicts.map((sides, index) => ({
    heading: `Conflict ${index + 1}`,
    body: [sides.map(({ entry }) => inline(entry.title)), sides.map(() => "---"), sides.map(cited)]
      .map(row)
      .join("\n"),
  }));

  page.setFields({ cards: Object.fromEntries(members.map(({ entry }) => [entry.id, entry.revision])) });
  page.setSection(STATEMENTS, joinAt(3, byCard));
  if (tables.length > 0) page.setSection(CONFLICTS, joinAt(3, tables), STATEMENTS);
  else page.sections = page.sections.filter((section) => !hasHeading(section, CONFLICTS));
  return conflicts.length;
}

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

function citedText({ text, section, entry }: Statement, topicPath: string): string {
  const target = linkTarget(posix.relative(posix.dirname(topicPath), entry.path));
  const label = inline(
    [section === UNNAMED ? entry.title : section, entry.claimLevel].filter(Boolean).join(", "),
  );
  return `${inline(text)} ([${label.replaceAll("]", "\\]")}](${target} "${entry.id}"))`;
}

const row = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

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
