// Says that a daemon is running a board's radar, which spares each of the agents' calls the cost of asking for that.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { pidExists } from "../../core/system/machine.ts";
import { MINUTE } from "../../core/time/duration.ts";

interface RadarState {
  pid: number;
  atMs: number;
}

/** Then a call gets through again, by which the daemon learns of an upgrade and that it is still wanted. */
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
    // The board is gone, or cannot be written. Its callers then ask each time.
  }
}
