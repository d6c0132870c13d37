import { randomId } from "../../../coord/ids.ts";
import { type Progress, progressBar } from "../../core/terminal/progress.ts";
import { plural } from "../../core/text/text.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Knowledge } from "../knowledge.ts";
import { RESTORE_BATCH } from "../limits.ts";
import type { Actor } from "../model/access.ts";
import type { BackupRecord, ProjectRecord, RestoreResult } from "../model/backup-records.ts";
import type { ForgetSelection } from "../model/tombstones.ts";
import { readBackup } from "./read.ts";

export interface RestoreOptions {
  knowledge: Knowledge;
  actor: Actor;
  progress: Progress;
  /** Chooses the project that receives the records of this project of the backup. */
  place(project: ProjectRecord): Promise<{ id: string }>;
  skips?: readonly BackupRecord["kind"][];
}

export async function checkBackup(path: string, progress: Progress): Promise<void> {
  for await (const _ of readBackup(path, (done, total) => progress(`Checking ${progressBar(done, total)}`)));
}

/**
 * Merges a backup file into the knowledge base, with one transaction per batch. An interrupted restore can be
 * run again, and then adds only what is missing.
 */
export async function restoreBackup(
  path: string,
  { knowledge, actor, progress, place, skips = [] }: RestoreOptions,
): Promise<Required<RestoreResult> & { projects: number }> {
  const restoreId = randomId();
  const total = {
    projects: 0,
    failures: 0,
    occurrences: 0,
    fixes: 0,
    forgotten: 0,
    unheeded: [] as ForgetSelection[],
    list: { tasks: 0, renumbered: 0, unheeded: [] as string[] },
  };
  let batch = { projectId: GLOBAL_SCOPE, records: [] as BackupRecord[], chars: 0 };

  async function flush(): Promise<void> {
    const { projectId, records } = batch;
    if (records.length === 0) return;
    const added = await knowledge.absorb({ projectId, records, restoreId, actor });
    for (const name of ["failures", "occurrences", "fixes", "forgotten"] as const) total[name] += added[name];
    total.unheeded.push(...added.unheeded);
    for (const name of ["tasks", "renumbered"] as const) total.list[name] += added.list?.[name] ?? 0;
    total.list.unheeded.push(...(added.list?.unheeded ?? []));
    batch = { projectId, records: [], chars: 0 };
  }

  for await (const { record, chars } of readBackup(path, (done, all) =>
    progress(`Merging ${progressBar(done, all)}`),
  )) {
    if (skips.includes(record.kind)) continue;
    const isFull =
      batch.records.length === RESTORE_BATCH.records || batch.chars + chars > RESTORE_BATCH.chars;
    if (isFull || record.kind === "project") await flush();
    if (record.kind === "project") {
      batch.projectId = (await place(record)).id;
      total.projects++;
    } else {
      batch.records.push(record);
      batch.chars += chars;
    }
  }
  await flush();
  return total;
}

export const describeLeftOut = (forgotten: number): string =>
  `${plural(forgotten, "occurrence or fix was", "occurrences or fixes were")} left out, because this knowledge base has forgotten that data. \`waysign audit\` shows who asked for that.`;
