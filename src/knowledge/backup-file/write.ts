import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { WaysignError } from "../../core/errors.ts";
import { cannotWrite } from "../../core/files/files.ts";
import { packageVersion } from "../../core/package.ts";
import { pidExists } from "../../core/system/machine.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { plural } from "../../core/text/text.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { Knowledge } from "../knowledge.ts";
import { BACKUP_FORMAT, type BackupRecord, type RecordCounts } from "../model/backup-records.ts";
import { isBackup } from "./read.ts";

export interface BackupSummary extends RecordCounts {
  projects: number;
  tasks: number;
  bytes: number;
}

type Append = (text: string) => Promise<void>;

const CHUNK_CHARS = 256 * 1024;

/**
 * Writes to a temporary file, and renames it only once it is complete and synced to disk. An earlier backup
 * at the same path is therefore safe until then.
 *
 * With `projectId` it holds the history that `team join` copies. That has no tasks, which reach a team only from
 * a board that shares them.
 */
export async function writeBackup(
  knowledge: Knowledge,
  path: string,
  progress: Progress,
  projectId?: string,
): Promise<BackupSummary> {
  await refuseToReplaceOther(path);
  const draft = `${path}.${process.pid}.partial`;
  const orExplain = <T>(step: () => Promise<T> | T): Promise<T> =>
    (async () => step())().catch((cause: unknown) => Promise.reject(cannotWrite(path, cause)));
  const file = await orExplain(() => {
    mkdirSync(dirname(path), { recursive: true });
    removeAbandonedDrafts(path);
    return open(draft, "w", 0o600);
  });
  try {
    // Each chunk is compressed on its own. Concatenated gzip streams are a valid gzip file.
    const append: Append = (text) =>
      orExplain(() => file.appendFile(path.endsWith(".gz") ? gzipSync(text) : text));
    const counts = await writeLines(knowledge, projectId, append, progress);
    await orExplain(() => file.sync());
    await orExplain(() => renameSync(draft, path));
    return { ...counts, bytes: statSync(path).size };
  } finally {
    await file.close();
    rmSync(draft, { force: true });
  }
}

async function writeLines(
  knowledge: Knowledge,
  projectId: string | undefined,
  append: Append,
  progress: Progress,
): Promise<Omit<BackupSummary, "bytes">> {
  const hash = createHash("sha256");
  const { counts, count } = recordCounter();
  let [unwritten, records] = ["", 0];
  function add(value: unknown): void {
    const line = JSON.stringify(value);
    hash.update(line);
    unwritten += `${line}\n`;
  }

  add({ waysign_backup: BACKUP_FORMAT, waysign: packageVersion(), made_at: isoTime(Date.now()) });
  progress("Reading the knowledge base");
  await knowledge.dump({ projectId, withTasks: projectId === undefined }, async (page) => {
    page.forEach(add);
    page.forEach(count);
    records += page.length;
    progress(`Copying: ${plural(counts.occurrences, "occurrence")}, ${plural(counts.fixes, "fix", "fixes")}`);
    if (unwritten.length < CHUNK_CHARS) return;
    await append(unwritten);
    unwritten = "";
  });
  await append(`${unwritten}${JSON.stringify({ end: { records, sha256: hash.digest("hex") } })}\n`);
  return counts;
}

function recordCounter(): { counts: Omit<BackupSummary, "bytes">; count(record: BackupRecord): void } {
  const counts = { projects: 0, failures: 0, occurrences: 0, fixes: 0, tasks: 0 };
  let previous: string | undefined;
  function count(record: BackupRecord): void {
    if (record.kind === "project") counts.projects++;
    if (record.kind === "fix") counts.fixes++;
    if (record.kind === "task") counts.tasks++;
    const fingerprint = record.kind === "failure" ? record.failure.fingerprint : undefined;
    if (fingerprint && fingerprint !== previous) counts.failures++;
    if (record.kind === "failure") counts.occurrences += record.occurrences.length;
    previous = fingerprint;
  }
  return { counts, count };
}

async function refuseToReplaceOther(path: string): Promise<void> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && (stats.size === 0 || (await isBackup(path).catch(() => false))))) return;
  throw new WaysignError("bad_input", {
    message: `${path} exists, and is no earlier backup.`,
    next: "Nothing changed. Name a new file.",
  });
}

/** Deletes the temporary files that killed backups to this path have left behind. */
function removeAbandonedDrafts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    const [, stem, pid] = /^(.*)\.(\d+)\.partial$/s.exec(name) ?? [];
    if (stem === basename(path) && !pidExists(Number(pid)))
      rmSync(join(dirname(path), name), { force: true });
  }
}
