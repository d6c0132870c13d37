import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../core/files/files.ts";
import type { DaemonJob, DaemonPaths } from "../../knowledge/daemon/paths.ts";

export function waitingJobs(paths: DaemonPaths): string[] {
  const names = readdirSync(paths.jobs).filter((name) => name.endsWith(".json"));
  return names.map((name) => join(paths.jobs, name));
}

/**
 * Reads and deletes the waiting jobs. Each file is renamed before it is read, so a job that is written
 * meanwhile becomes a new file and is not lost.
 */
export function takeJobs(paths: DaemonPaths): DaemonJob[] {
  const taken = join(paths.folder, "call.taken");
  return waitingJobs(paths).flatMap((path) => {
    renameSync(path, taken);
    const job = readJsonFile<DaemonJob>(taken);
    rmSync(taken);
    return job ?? [];
  });
}
