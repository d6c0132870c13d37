// Generates a topic's two sections: each card's main statements with a link to the card, and a table for each
// set of statements that may conflict.
import { posix } from "node:path";
import { inline, linkTarget } from "../../../core/text/markdown.ts";
import { DEFAULT_HEADING } from "../documents/card.ts";
import { hasHeading, joinWithHeadings, type LibraryDocument } from "../documents/document.ts";
import { CONFLICTS_HEADING, STATEMENTS_HEADING } from "../documents/topic.ts";
import { TOPIC } from "../limits.ts";
import { conflictsAmong } from "./conflicts.ts";
import { statementsOf, type TopicCard, type TopicStatement } from "./statements.ts";

/** Replaces the generated sections of the topic at `path`, and returns the number of conflicts found. */
export function writeStatements(
  document: LibraryDocument,
  path: string,
  cards: readonly TopicCard[],
): number {
  const statements = cards.map((card) => statementsOf(card, document.title));
  const conflicts = conflictsAmong(cards, statements, document.title);
  const cited = (statement: TopicStatement): string => citedText(statement, path);
  const byCard = cards.map(({ entry }, index) => {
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

  document.setFields({ cards: Object.fromEntries(cards.map(({ entry }) => [entry.id, entry.revision])) });
  document.setSection(STATEMENTS_HEADING, joinWithHeadings(3, byCard));
  if (tables.length > 0)
    document.setSection(CONFLICTS_HEADING, joinWithHeadings(3, tables), STATEMENTS_HEADING);
  else document.sections = document.sections.filter((section) => !hasHeading(section, CONFLICTS_HEADING));
  return conflicts.length;
}

function citedText({ text, section, entry }: TopicStatement, topicPath: string): string {
  const target = linkTarget(posix.relative(posix.dirname(topicPath), entry.path));
  const label = inline(
    [section === DEFAULT_HEADING ? entry.title : section, entry.claimLevel].filter(Boolean).join(", "),
  );
  return `${inline(text)} ([${label.replaceAll("]", "\\]")}](${target} "${entry.id}"))`;
}

const row = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
