import { lines, sections, table, wrap } from "../../../core/terminal/layout.ts";
import { listed, plural } from "../../../core/text/text.ts";
import { taskTable } from "../render.ts";
import type { ImportResult } from "./import-plan.ts";
import { FORMATS } from "./plan.ts";

/** The rows of each list that are shown. A dry run is read in place of the board, so it shows more. */
const ROWS_MAX = { import: 20, dryRun: 200 };

export function renderImport(result: ImportResult): string {
  const { format, dry_run, tasks, existing, missing, skipped } = result;
  const rowsMax = dry_run ? ROWS_MAX.dryRun : ROWS_MAX.import;
  const part = <Row>(title: string, rows: readonly Row[], render: (shown: Row[]) => string): string | false =>
    rows.length > 0 &&
    lines(
      wrap(title),
      render(rows.slice(0, rowsMax)),
      rows.length > rowsMax && `And ${rows.length - rowsMax} more, which --json lists.`,
    );
  // A tracker's export may well have only some tasks, so those that it lacks are only counted.
  const missingPart = FORMATS[format].isTracker
    ? wrap(`The board keeps ${plural(missing.length, "open task")} that only earlier exports had.`)
    : part("No longer in the plan, and still open. `waysign task cancel ID` closes one:", missing, taskTable);
  return sections(
    summaryOf(result),
    part("", tasks, taskTable),
    part("Updated:", existing.filter(isUpdated), updateTable),
    part("Skipped:", skipped, skippedList),
    missing.length > 0 && missingPart,
    dry_run && "This was a dry run, and nothing changed.",
  );
}

const isUpdated = ({ changes }: ImportResult["existing"][number]): boolean => changes.length > 0;

function summaryOf({ format, dry_run, tasks, existing }: ImportResult): string {
  const [add, update, leave] = dry_run ? ["Would add", "update", "leave"] : ["Added", "updated", "left"];
  const updated = existing.filter(isUpdated).length;
  const counts = [`${add} ${plural(tasks.length, "task")}`];
  if (updated > 0) counts.push(`${update} ${updated}`);
  if (existing.length > updated) counts.push(`${leave} ${existing.length - updated} unchanged`);
  return wrap(`${listed(counts)}, reading the plan as ${FORMATS[format].name}.`);
}

function skippedList(skipped: ImportResult["skipped"]): string {
  return lines(...skipped.map(({ what, why }) => wrap(`${what}: ${why}.`, "  ")));
}

function updateTable(tasks: ImportResult["existing"]): string {
  return table(
    [{ title: "TASK" }, { title: "TITLE", shrinks: true }, { title: "CHANGED", shrinks: true }],
    tasks.map(({ id, title, changes }) => [id, title, changes.join(", ")]),
  );
}
