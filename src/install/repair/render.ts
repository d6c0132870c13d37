import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, table, wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { figures } from "../../fixes/render/stats.ts";
import type { audit } from "../../fixes/upkeep/audit.ts";
import type { forget } from "../../fixes/upkeep/forget.ts";
import type { prune } from "../../fixes/upkeep/retention.ts";
import type { dbBackup, dbRestore } from "../../knowledge/backup/operations.ts";
import type { Counts, RetentionDays } from "../../knowledge/upkeep.ts";
import type { repair } from "./operations.ts";

const AGE_COLUMNS = 9;

function counted({ failures, occurrences, fixes }: Counts): string {
  return listed([
    plural(failures, "failure"),
    plural(occurrences, "occurrence"),
    plural(fixes, "fix", "fixes"),
  ]);
}

export function renderBackup(result: ResultOf<typeof dbBackup>): string {
  const size = `${Math.ceil(result.bytes / 1000)} kB`;
  return wrap(
    `Wrote ${counted(result)} of ${plural(result.projects, "project")} to ${result.file} (${size}).`,
  );
}

export function renderRestore({ projects, added }: ResultOf<typeof dbRestore>): string {
  return wrap(`Merged ${plural(projects, "project")}, which added ${counted(added)}.`);
}

export function renderForgotten(result: ResultOf<typeof forget>): string {
  const { forgotten, selection, projects, examples, cases } = result;
  const andCases = cases > 0 ? `, and ${plural(cases, "case")}` : "";
  const what = `${selection}, in ${plural(projects, "project")}: ${counted(result)}${andCases}`;
  if (forgotten) return wrap(`Forgot ${what}. Every other board erases its copy at its next sync.`);
  return sections(
    wrap(`This would forget ${what}.`),
    examples.length > 0 &&
      table(
        [{ title: "" }, { title: "", shrinks: true }],
        examples.map(({ fingerprint, headline }) => [fingerprint, headline]),
      ),
    "Nothing changed. It cannot be undone, so a person must add --yes.",
  );
}

export function renderRetention({ days }: { days: RetentionDays }): string {
  return figures([
    ["Samples", plural(days.samples, "day"), "each occurrence's own output and command"],
    ["Failures", plural(days.failures, "day"), "without a fix, since they were last seen"],
    ["Audit log", plural(days.audit, "day"), ""],
  ]);
}

export function renderPruned(result: ResultOf<typeof prune>): string {
  const olderThan = (days: number): string => `older than ${plural(days, "day")}`;
  return lines(
    result.dry_run ? "This would go:" : "Pruned:",
    figures([
      ["Samples", result.samples, olderThan(result.days.samples)],
      ["Events' payloads", result.payloads, olderThan(result.days.samples)],
      ["Failures", result.failures, `without a fix, and ${olderThan(result.days.failures)}`],
      ["Fixes", result.fixes, "observed, and expired unused"],
      ["Audit entries", result.audit, olderThan(result.days.audit)],
      ["Rows on this board", result.board_rows, ""],
    ]),
  );
}

export function renderAudit({ entries, more }: ResultOf<typeof audit>): string {
  if (entries.length === 0) return "The audit log has no entry here.";
  const hasSeveral = new Set(entries.flatMap(({ project }) => project ?? [])).size > 1;
  const described = entries.map(({ at, agent, machine, token, action, subject, project }) => {
    const who = [agent, machine && `on ${machine}`, token && `with token ${token}`].filter(Boolean).join(" ");
    const where = hasSeveral && project ? `, in ${project}` : "";
    const sentence = wrap(`${who} ${action.replace("_", " ")} ${subject}${where}`, " ".repeat(AGE_COLUMNS));
    return formatAge(at).padEnd(AGE_COLUMNS) + sentence.trimStart();
  });
  return lines(...described, more && "There are more: use --limit.");
}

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
