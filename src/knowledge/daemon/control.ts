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
export function runningDaemon(place: DaemonPaths): DaemonNote | undefined {
  const note = isLocked(place.lock) ? readJsonFile<DaemonNote>(place.note) : undefined;
  return note && (!isVisible(note) || isRunning(note.process)) ? note : undefined;
}

/** As `runningDaemon`, but one that is just coming up is waited for. */
export async function settledDaemon(place: DaemonPaths): Promise<DaemonNote | undefined> {
  await waitWhile(() => isAround(place) && !runningDaemon(place), DAEMON_STOP_WAIT_MS);
  return runningDaemon(place);
}

/** The request names its daemon, so that a late one does not end the successor. */
export function isAskedToStop(place: DaemonPaths, startedAt: string): boolean {
  return readJsonFile<string>(place.stop) === startedAt;
}

/** Returns once it has ended, with the note of the daemon that it ended. */
export async function stopDaemon(place: DaemonPaths, known?: DaemonNote): Promise<DaemonNote | undefined> {
  const note = known ?? (await settledDaemon(place));
  if (!note) return undefined;
  const isAlive = (): boolean => isVisible(note) && isRunning(note.process);
  const holdsLock = (): boolean => isLocked(place.lock) && (!isVisible(note) || isAlive());

  // A file, since a signal reaches neither across a sandbox nor, gracefully, on Windows.
  writeFileSync(place.stop, JSON.stringify(note.startedAt));
  await waitWhile(holdsLock, DAEMON_STOP_WAIT_MS);
  await waitWhile(isAlive, EXIT_WAIT_MS);
  // Both stores survive a kill.
  if (isAlive()) process.kill(note.process.pid, "SIGKILL");
  await waitWhile(isAlive, EXIT_WAIT_MS);
  if (isAskedToStop(place, note.startedAt)) rmSync(place.stop, { force: true });
  if (!holdsLock()) return note;
  throw new WaysignError("internal", {
    message: `The daemon (pid ${note.process.pid}) does not end.`,
    next: "Run `waysign daemon stop` outside any sandbox or container.",
  });
}

/** Returns the notes of those that ran. */
export async function stopAllDaemons(folders: Folders): Promise<DaemonNote[]> {
  const notes = await Promise.all(allDaemonPaths(folders).map((place) => stopDaemon(place)));
  return notes.filter((note) => note !== undefined);
}

const isVisible = (note: DaemonNote): boolean => note.process.scope === thisScope();
const isAround = (place: DaemonPaths): boolean => isStarting(place) || isLocked(place.lock);

async function waitWhile(condition: () => boolean, limitMs: number): Promise<void> {
  for (const endMs = performance.now() + limitMs; condition() && performance.now() < endMs; )
    await sleep(POLL_MS);
}
