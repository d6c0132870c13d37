// Finds and stops daemons from another process. The daemon itself is in `src/surfaces/daemon/daemon.ts`.
import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WaysignError } from "../../core/errors.ts";
import { readJsonFile } from "../../core/files/files.ts";
import type { Folders } from "../../core/files/paths.ts";
import { isRunning, thisScope } from "../../core/system/machine.ts";
import { SECOND } from "../../core/time/duration.ts";
import { isLocked } from "./lock.ts";
import { allDaemonPaths, type DaemonPaths, type DaemonState } from "./paths.ts";
import { isStarting } from "./wake.ts";

const DAEMON_STOP_WAIT_MS = 20 * SECOND;

export const POLL_MS = 25;
/** How long a daemon may take from releasing its lock to leaving the process table. */
const EXIT_WAIT_MS = 1000;

/**
 * Reads the running daemon's state file. It gives undefined if none runs, and also in the moment before a new
 * daemon has written the file.
 */
export function runningDaemon(paths: DaemonPaths): DaemonState | undefined {
  const state = isLocked(paths.lock) ? readJsonFile<DaemonState>(paths.stateFile) : undefined;
  return state && (!isPidVisible(state) || isRunning(state.process)) ? state : undefined;
}

/** Like `runningDaemon`, but waits for a daemon that is just starting. */
export async function waitForDaemonState(paths: DaemonPaths): Promise<DaemonState | undefined> {
  await waitWhile(() => isStartingOrRunning(paths) && !runningDaemon(paths), DAEMON_STOP_WAIT_MS);
  return runningDaemon(paths);
}

/**
 * The stop file holds the start time of the daemon that it is meant for, so a late request cannot stop its
 * successor.
 */
export function isAskedToStop(paths: DaemonPaths, startedAt: string): boolean {
  return readJsonFile<string>(paths.stop) === startedAt;
}

/**
 * Asks the daemon to stop, and kills it if it does not. Returns its state once it has exited, or undefined if
 * none was running.
 */
export async function stopDaemon(paths: DaemonPaths, known?: DaemonState): Promise<DaemonState | undefined> {
  const state = known ?? (await waitForDaemonState(paths));
  if (!state) return undefined;
  const isAlive = (): boolean => isPidVisible(state) && isRunning(state.process);
  const holdsLock = (): boolean => isLocked(paths.lock) && (!isPidVisible(state) || isAlive());

  // The request is a file, because a signal cannot leave a sandbox, and on Windows allows no graceful exit.
  writeFileSync(paths.stop, JSON.stringify(state.startedAt));
  await waitWhile(holdsLock, DAEMON_STOP_WAIT_MS);
  await waitWhile(isAlive, EXIT_WAIT_MS);
  // Killing is safe: the board and the embedded database both recover from it.
  if (isAlive()) process.kill(state.process.pid, "SIGKILL");
  await waitWhile(isAlive, EXIT_WAIT_MS);
  if (isAskedToStop(paths, state.startedAt)) rmSync(paths.stop, { force: true });
  if (!holdsLock()) return state;
  throw new WaysignError("internal", {
    message: `The daemon (pid ${state.process.pid}) does not end.`,
    next: "Run `waysign daemon stop` outside any sandbox or container.",
  });
}

/** Returns the states of the daemons that were running. */
export async function stopAllDaemons(folders: Folders): Promise<DaemonState[]> {
  const states = await Promise.all(allDaemonPaths(folders).map((paths) => stopDaemon(paths)));
  return states.filter((state) => state !== undefined);
}

/** A PID means nothing to a process in another container or PID namespace. */
const isPidVisible = (state: DaemonState): boolean => state.process.scope === thisScope();
const isStartingOrRunning = (paths: DaemonPaths): boolean => isStarting(paths) || isLocked(paths.lock);

async function waitWhile(condition: () => boolean, limitMs: number): Promise<void> {
  for (const endMs = performance.now() + limitMs; condition() && performance.now() < endMs; )
    await sleep(POLL_MS);
}
