import type { ResultOf } from "../../core/operations/operation.ts";
import { wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import type { Counts } from "../upkeep.ts";
import type { dbBackup, dbRestore } from "./operations.ts";

export function counted({ failures, occurrences, fixes }: Counts): string {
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
