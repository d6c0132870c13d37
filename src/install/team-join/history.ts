// For `team join`: finds a project's history in the knowledge base that it has used so far, and copies it to
// the new one.

import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { randomId } from "../../../coord/ids.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Context } from "../../core/operations/context.ts";
import { EMBEDDED } from "../../core/settings/knowledge-location.ts";
import {
  addressOf,
  embeddedFolder,
  knowledgeLocationAt,
  knowledgeLocationOf,
} from "../../core/workspace/knowledge-location.ts";
import { identityOf } from "../../fixes/sync/binding.ts";
import { sync } from "../../fixes/sync/sync.ts";
import { describeLeftOut, restoreBackup } from "../../knowledge/backup-file/restore.ts";
import { writeBackup } from "../../knowledge/backup-file/write.ts";
import { connect, type OpenConnection } from "../../knowledge/connect.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import type { RecordCounts } from "../../knowledge/model/backup-records.ts";
import { syncState } from "../../knowledge/sync-state.ts";

export interface ProjectHistory {
  connection: OpenConnection;
  projectId: string;
  counts: RecordCounts;
}

/**
 * Returns undefined if no other knowledge base has this project. The board then has all the history there is.
 */
export async function findHistory(
  context: KnowledgeContext,
  targetAddress: string,
): Promise<ProjectHistory | undefined> {
  const { workspace, board, report } = context;
  const boundTo = syncState.read(board)?.address;
  const bound = boundTo === undefined ? undefined : knowledgeLocationAt(workspace, boundTo);
  const location = [bound, knowledgeLocationOf(workspace), EMBEDDED].find(
    (one) =>
      one &&
      addressOf(workspace, one) !== targetAddress &&
      (one.kind !== "embedded" || existsSync(embeddedFolder(workspace.folders))),
  );
  if (!location) return undefined;

  const connection = await context.keptOpen(connect(workspace, report.progress, { location }));
  const projectId =
    connection.address === boundTo
      ? (await sync(workspace, connection, { progress: report.progress })).project.id
      : await findProjectId(context, connection.knowledge);
  if (!projectId) return undefined;
  const { failures, occurrences, fixes } = await connection.knowledge.stats({ projectId });
  return { connection, projectId, counts: { failures, occurrences, fixes: fixes.observed + fixes.recorded } };
}

/** Finds the project's id the way a sync does, but read-only, so that no project is created. */
async function findProjectId({ workspace }: Context, knowledge: Knowledge): Promise<string | undefined> {
  try {
    return (await knowledge.join({ ...identityOf(workspace), boardId: randomId(), confinedTo: "read" }))
      .project.id;
  } catch (error) {
    if (error instanceof WaysignError && ["unknown_project", "forbidden"].includes(error.code))
      return undefined;
    throw error;
  }
}

/**
 * Copies the history by way of a backup file, so that a slow upload does not keep the source busy. `isOwn`
 * means that the target is the user's own embedded database. Tasks do not go along: only a board shares them.
 */
export async function copyHistory(
  context: KnowledgeContext,
  source: ProjectHistory,
  { knowledge, projectId, isOwn }: { knowledge: Knowledge; projectId: string; isOwn: boolean },
): Promise<void> {
  const { workspace, actor, report } = context;
  const folder = join(workspace.folders.data, `joining-${source.projectId}`);
  const clear = (): void => rmSync(folder, { recursive: true, force: true });
  const unhook = onExit(clear);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const path = join(folder, "history.jsonl");
    await writeBackup(source.connection.knowledge, path, report.progress, source.projectId);
    const { unheeded, forgotten } = await restoreBackup(path, {
      knowledge,
      actor,
      progress: report.progress,
      place: async () => ({ id: projectId }),
      // Tombstones are not sent to a team: what one person forgot must not be erased from teammates' boards.
      skips: isOwn ? [] : ["tombstone"],
    });
    // The embedded database may still hold, from before the project joined the team, something that the team
    // has since forgotten. A restore does not delete existing data, so forget it explicitly.
    for (const selection of unheeded) await knowledge.forget({ projectId, selection, id: randomId(), actor });
    if (forgotten > 0) context.warn(describeLeftOut(forgotten));
  } finally {
    unhook();
    clear();
  }
}
