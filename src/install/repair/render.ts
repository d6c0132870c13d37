import type { ResultOf } from "../../core/operations/operation.ts";
import { sections, wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import type { repair } from "./operations.ts";

export function renderRepaired({ board, database }: ResultOf<typeof repair>): string {
  if (!board && !database) return "Nothing is damaged, so nothing was moved.";
  return sections(
    board &&
      wrap(
        `The board was damaged, and is now in ${board.moved_to}. The new one has ${plural(board.tasks, "task")} ` +
          `and ${plural(board.events_saved, "event")}. ${lossesOf(board.incomplete)}`,
      ),
    database &&
      wrap(
        `The embedded database was damaged, and is now in ${database.moved_to}. Each board fills the new one at its ` +
          "next sync, and `waysign db restore` adds what a backup has.",
      ),
  );
}

const LOST_TABLES_NAMED_MAX = 10;

function lossesOf(tables: readonly { table: string; saved: number }[]): string {
  if (tables.length === 0) return "Nothing was lost.";
  if (tables.length > LOST_TABLES_NAMED_MAX && tables.every(({ saved }) => saved === 0))
    return `${tables.length} tables could not be read. Agents must claim their tasks again.`;
  const names = (hasRows: boolean): string[] =>
    tables
      .filter(({ saved }) => saved > 0 === hasRows)
      .map(({ table, saved }) => `${table.replaceAll("_", " ")}${hasRows ? ` (${saved} saved)` : ""}`);
  const [partly, wholly] = [names(true), names(false)];
  return [
    partly.length > 0 && `Read only in part: ${listed(partly)}.`,
    wholly.length > 0 && `Could not be read: ${listed(wholly)}.`,
    tables.some(({ table }) => table === "agents" || table === "tasks") &&
      "Agents must claim their tasks again.",
  ]
    .filter(Boolean)
    .join(" ");
}
