// Says that a daemon is running a board's radar, which spares each of the agents' calls the cost of asking for that.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { pidExists } from "../../core/system/machine.ts";
import { MINUTE } from "../../core/time/duration.ts";

interface RadarNote {
  pid: number;
  atMs: number;
}

/** Then a call gets through again, by which the daemon learns of an upgrade and that it is still wanted. */
const TRUSTED_MS = MINUTE;

const noteIn = (boardFolder: string): string => join(boardFolder, "radar-daemon.json");

export function isRadarRunning(boardFolder: string): boolean {
  const note = readJsonFile<RadarNote>(noteIn(boardFolder));
  return note ? Math.abs(Date.now() - note.atMs) < TRUSTED_MS && pidExists(note.pid) : false;
}

export function noteRadar(boardFolder: string, isRunning: boolean): void {
  try {
    const note: RadarNote = { pid: process.pid, atMs: Date.now() };
    if (isRunning) replaceFile(noteIn(boardFolder), JSON.stringify(note));
    else rmSync(noteIn(boardFolder), { force: true });
  } catch {
    // The board is gone, or cannot be written. Its callers then ask each time.
  }
}
