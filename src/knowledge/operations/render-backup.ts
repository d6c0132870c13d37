import type { ResultOf } from "../../core/operations/operation.ts";
import { wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import type { RecordCounts } from "../model/backup-records.ts";
import type { dbBackup, dbRestore } from "./backup.ts";

export function describeCounts({ failures, occurrences, fixes }: RecordCounts, tasks = 0): string {
  return listed([
    plural(failures, "failure"),
    plural(occurrences, "occurrence"),
    plural(fixes, "fix", "fixes"),
    ...(tasks > 0 ? [plural(tasks, "shared task")] : []),
  ]);
}

export function renderBackup(result: ResultOf<typeof dbBackup>): string {
  const size = `${Math.ceil(result.bytes / 1000)} kB`;
  return wrap(
    `Wrote ${describeCounts(result, result.tasks)} of ${plural(result.projects, "project")} to ${result.file} (${size}).`,
  );
}

export function renderRestore({ projects, added, tasks_added }: ResultOf<typeof dbRestore>): string {
  return wrap(`Merged ${plural(projects, "project")}, which added ${describeCounts(added, tasks_added)}.`);
}
