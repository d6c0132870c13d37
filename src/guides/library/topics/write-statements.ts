import { posix } from "node:path";
import { inline, linkTarget } from "../../../core/text/markdown.ts";
import { UNNAMED } from "../documents/card.ts";
import type { Page } from "../documents/document.ts";
import { hasHeading, joinAt } from "../documents/document.ts";
import { CONFLICTS, STATEMENTS } from "../documents/topic.ts";
import { TOPIC } from "../limits.ts";
import { conflictsAmong } from "./conflicts.ts";
import type { Member, Statement } from "./statements.ts";
import { statementsOf } from "./statements.ts";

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

function citedText({ text, section, entry }: Statement, topicPath: string): string {
  const target = linkTarget(posix.relative(posix.dirname(topicPath), entry.path));
  const label = inline(
    [section === UNNAMED ? entry.title : section, entry.claimLevel].filter(Boolean).join(", "),
  );
  return `${inline(text)} ([${label.replaceAll("]", "\\]")}](${target} "${entry.id}"))`;
}

const row = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
