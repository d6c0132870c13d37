// A state file in the board's folder says that a daemon is already running this board's radar. Hooks and
// commands read it, which is cheaper than asking the daemon for the radar every time.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { pidExists } from "../../core/system/machine.ts";
import { MINUTE } from "../../core/time/duration.ts";

interface RadarState {
  pid: number;
  atMs: number;
}

/**
 * After this time the file is ignored, and the next caller sends a job again. That is how the daemon learns
 * of an upgrade, and that the radar is still wanted.
 */
const TRUSTED_MS = MINUTE;

const stateFileIn = (boardFolder: string): string => join(boardFolder, "radar-daemon.json");

export function isRadarRunning(boardFolder: string): boolean {
  const state = readJsonFile<RadarState>(stateFileIn(boardFolder));
  return state ? Math.abs(Date.now() - state.atMs) < TRUSTED_MS && pidExists(state.pid) : false;
}

export function setRadarRunning(boardFolder: string, isRunning: boolean): void {
  try {
    const state: RadarState = { pid: process.pid, atMs: Date.now() };
    if (isRunning) replaceFile(stateFileIn(boardFolder), JSON.stringify(state));
    else rmSync(stateFileIn(boardFolder), { force: true });
  } catch {
    // The board is gone or cannot be written. Without the file, its callers simply send a job each time.
  }
}
