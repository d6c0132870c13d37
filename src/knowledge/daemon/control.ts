import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WaysignError } from "../../core/errors.ts";
import { readJsonFile } from "../../core/files/files.ts";
import type { Folders } from "../../core/files/paths.ts";
import { isRunning, thisScope } from "../../core/system/machine.ts";
import { SECOND } from "../../core/time/duration.ts";
import { isLocked } from "./lock.ts";
import { allDaemonPaths, type DaemonNote, type DaemonPaths } from "./paths.ts";
import { isStarting } from "./wake.ts";

const DAEMON_STOP_WAIT_MS = 20 * SECOND;

export const POLL_MS = 25;
/** Between freeing its lock and leaving the process table. */
const EXIT_WAIT_MS = 1000;

/** The running daemon's note. Undefined too in the moment before a new one has written its own. */
export function runningDaemon(paths: DaemonPaths): DaemonNote | undefined {
  const state = isLocked(paths.lock) ? readJsonFile<DaemonNote>(paths.stateFile) : undefined;
  return state && (!isPidVisible(state) || isRunning(state.process)) ? state : undefined;
}

/** As `runningDaemon`, but one that is just coming up is waited for. */
export async function waitForDaemonState(paths: DaemonPaths): Promise<DaemonNote | undefined> {
  await waitWhile(() => isStartingOrRunning(paths) && !runningDaemon(paths), DAEMON_STOP_WAIT_MS);
  return runningDaemon(paths);
}

/** The request names its daemon, so that a late one does not end the successor. */
export function isAskedToStop(paths: DaemonPaths, startedAt: string): boolean {
  return readJsonFile<string>(paths.stop) === startedAt;
}

/** Returns once it has ended, with the note of the daemon that it ended. */
export async function stopDaemon(paths: DaemonPaths, known?: DaemonNote): Promise<DaemonNote | undefined> {
  const state = known ?? (await waitForDaemonState(paths));
  if (!state) return undefined;
  const isAlive = (): boolean => isPidVisible(state) && isRunning(state.process);
  const holdsLock = (): boolean => isLocked(paths.lock) && (!isPidVisible(state) || isAlive());

  // A file, since a signal reaches neither across a sandbox nor, gracefully, on Windows.
  writeFileSync(paths.stop, JSON.stringify(state.startedAt));
  await waitWhile(holdsLock, DAEMON_STOP_WAIT_MS);
  await waitWhile(isAlive, EXIT_WAIT_MS);
  // Both stores survive a kill.
  if (isAlive()) process.kill(state.process.pid, "SIGKILL");
  await waitWhile(isAlive, EXIT_WAIT_MS);
  if (isAskedToStop(paths, state.startedAt)) rmSync(paths.stop, { force: true });
  if (!holdsLock()) return state;
  throw new WaysignError("internal", {
    message: `The daemon (pid ${state.process.pid}) does not end.`,
    next: "Run `waysign daemon stop` outside any sandbox or container.",
  });
}

/** Returns the notes of those that ran. */
export async function stopAllDaemons(folders: Folders): Promise<DaemonNote[]> {
  const states = await Promise.all(allDaemonPaths(folders).map((paths) => stopDaemon(paths)));
  return states.filter((state) => state !== undefined);
}

const isPidVisible = (state: DaemonNote): boolean => state.process.scope === thisScope();
const isStartingOrRunning = (paths: DaemonPaths): boolean => isStarting(paths) || isLocked(paths.lock);

async function waitWhile(condition: () => boolean, limitMs: number): Promise<void> {
  for (const endMs = performance.now() + limitMs; condition() && performance.now() < endMs; )
    await sleep(POLL_MS);
}
