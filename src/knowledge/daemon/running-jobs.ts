// A state file in the board's folder says that a daemon is already running a lasting job for this board, such as
// its radar. Hooks and commands read it, which is cheaper than asking the daemon for the job every time.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { pidExists } from "../../core/system/machine.ts";
import { MINUTE } from "../../core/time/duration.ts";
import type { LastingJob } from "./paths.ts";

interface JobState {
  pid: number;
  atMs: number;
}

/**
 * After this time the next caller sends the job again. That is how the daemon learns of an upgrade, and that the
 * job is still wanted.
 */
const TRUSTED_MS = MINUTE;

const stateFileOf = (boardFolder: string, job: LastingJob): string => join(boardFolder, `${job}-daemon.json`);

export function isJobRunning(boardFolder: string, job: LastingJob, trustedMs = TRUSTED_MS): boolean {
  const state = readJsonFile<JobState>(stateFileOf(boardFolder, job));
  return state ? Math.abs(Date.now() - state.atMs) < trustedMs && pidExists(state.pid) : false;
}

export function setJobRunning(boardFolder: string, job: LastingJob, isRunning: boolean): void {
  try {
    const state: JobState = { pid: process.pid, atMs: Date.now() };
    if (isRunning) replaceFile(stateFileOf(boardFolder, job), JSON.stringify(state));
    else rmSync(stateFileOf(boardFolder, job), { force: true });
  } catch {
    // The board is gone or cannot be written. Without the file, its callers simply send a job each time.
  }
}
