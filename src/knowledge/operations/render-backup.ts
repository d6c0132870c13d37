import type { ResultOf } from "../../core/operations/operation.ts";
import { wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import type { RecordCounts } from "../model/backup-records.ts";
import type { dbBackup, dbRestore } from "./backup.ts";

export function describeCounts({ failures, occurrences, fixes }: RecordCounts): string {
  return listed([
    plural(failures, "failure"),
    plural(occurrences, "occurrence"),
    plural(fixes, "fix", "fixes"),
  ]);
}

export function renderBackup(result: ResultOf<typeof dbBackup>): string {
  const size = `${Math.ceil(result.bytes / 1000)} kB`;
  return wrap(
    `Wrote ${describeCounts(result)} of ${plural(result.projects, "project")} to ${result.file} (${size}).`,
  );
}

export function renderRestore({ projects, added }: ResultOf<typeof dbRestore>): string {
  return wrap(`Merged ${plural(projects, "project")}, which added ${describeCounts(added)}.`);
}
