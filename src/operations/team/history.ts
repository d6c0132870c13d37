// This project's history in the knowledge base that it has used so far.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { restoreBackup } from "../../backup/restore.ts";
import { writeBackup } from "../../backup/write.ts";
import { type Base, EMBEDDED } from "../../config/base.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import type { Counts } from "../../knowledge/upkeep.ts";
import { identityOf } from "../../sync/binding.ts";
import { connect, type OpenConnection } from "../../sync/connect.ts";
import { syncState } from "../../sync/state.ts";
import { sync } from "../../sync/sync.ts";
import { addressOf, baseOf, embeddedFolder } from "../../workspace/base.ts";
import type { Context } from "../context.ts";

export interface History {
  connection: OpenConnection;
  projectId: string;
  counts: Counts;
}

/** Undefined where there is none but what the board holds. */
export async function findHistory(context: Context, targetAddress: string): Promise<History | undefined> {
  const { workspace, board, report } = context;
  const boundTo = syncState.read(board)?.address;
  const candidates: Base[] = [baseOf(workspace), EMBEDDED].filter(
    (base) =>
      addressOf(workspace, base) !== targetAddress &&
      (base.kind !== "embedded" || existsSync(embeddedFolder(workspace.folders))),
  );
  const base = candidates.find((one) => addressOf(workspace, one) === boundTo) ?? candidates[0];
  if (!base) return undefined;

  const connection = await context.keptOpen(connect(workspace, report.progress, { base }));
  const projectId =
    connection.address === boundTo
      ? (await sync(workspace, connection, { progress: report.progress })).project.id
      : await sameProject(context, connection.knowledge);
  if (!projectId) return undefined;
  const { failures, occurrences, fixes } = await connection.knowledge.stats({ projectId });
  return { connection, projectId, counts: { failures, occurrences, fixes: fixes.observed + fixes.recorded } };
}

/** A name comes with a clone, so on its own it must not carry off another project's history. */
async function sameProject({ workspace }: Context, knowledge: Knowledge): Promise<string | undefined> {
  const { name, origin = "", roots } = identityOf(workspace);
  const named = (await knowledge.projects({})).find(({ names }) => names.includes(name));
  const isSame = named?.origins.includes(origin) || named?.roots.some((root) => roots.includes(root));
  return isSame ? named?.id : undefined;
}

/** Through a file, so that the source is not held while a slow line carries it. */
export async function carryHistory(
  context: Context,
  { connection, projectId }: History,
  target: { knowledge: Knowledge; projectId: string },
): Promise<void> {
  const { workspace, actor, report } = context;
  mkdirSync(workspace.folders.data, { recursive: true, mode: 0o700 });
  const path = join(workspace.folders.data, `joining-${projectId}.jsonl`);
  try {
    await writeBackup(connection.knowledge, path, report.progress, projectId);
    await restoreBackup(path, {
      knowledge: target.knowledge,
      actor,
      progress: report.progress,
      place: async () => ({ id: target.projectId }),
      // What one person has forgotten must not erase anything on teammates' boards.
      skips: ["tombstone"],
    });
  } finally {
    rmSync(path, { force: true });
  }
}
