// A stamp is a string that changes whenever a file does. A cache compares stamps to find out, without
// reading the file, whether its entry is out of date. The empty stamp means "unknown" and matches nothing.
import { type Stats, statSync } from "node:fs";
import { SECOND } from "../time/duration.ts";

/** Some file systems keep timestamps as coarse as this, so a second change within it may leave them as they are. */
export const FILE_TIME_GRAIN_MS = 2 * SECOND;

/** A file that has only just changed gets the empty stamp. `compiler` stands for all else that the entry depends on. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats, compiler: string): string {
  const isNew = Math.abs(Date.now() - ctimeMs) < FILE_TIME_GRAIN_MS;
  return isNew ? "" : [compiler, ctimeMs, mtimeMs, size, ino].join();
}

/** The stamp of a file or folder. It is empty if the path is missing or cannot be read. */
export function stampAt(path: string, compiler: string): string {
  try {
    return stampOf(statSync(path), compiler);
  } catch {
    return "";
  }
}

export const isSameStamp = (current: string, saved: string): boolean => current !== "" && current === saved;
