import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "./files/files.ts";
import type { Folders } from "./files/paths.ts";
import { LOG_BYTES_MAX } from "./limits.ts";
import { printable } from "./text/text.ts";

export type Log = (message: string) => void;

export const HOOK_LOG_SOURCE = "hook";

export const logFile = (folders: Folders): string => join(folders.state, "waysign.log");

/**
 * Logs what happens where nobody is watching: in hooks and in the daemon. The returned function never throws.
 */
export function createLog(folders: Folders, source: string, redact: (text: string) => string): Log {
  const file = logFile(folders);
  return (message) => {
    try {
      mkdirSync(folders.state, { recursive: true, mode: 0o700 });
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES_MAX)
        renameSync(file, `${file}.1`);
      const entry = printable(redact(message)).replaceAll("\n", "\n  ");
      appendFileSync(file, `${new Date().toISOString()} ${source}[${process.pid}] ${entry}\n`, {
        mode: 0o600,
      });
    } catch {
      // There is nowhere left to report that the log cannot be written.
    }
  };
}

/** The log's entries from one source, oldest first. Of each entry only the first line is returned. */
export function logEntries(folders: Folders, source: string): { at: string; message: string }[] {
  const text = [`${logFile(folders)}.1`, logFile(folders)].map((file) => readIfPresent(file) ?? "").join("");
  return [...text.matchAll(/^(\S+) (\w+)\[\d+\] (.*)/gm)]
    .filter(([, , from]) => from === source)
    .map(([, at = "", , message = ""]) => ({ at, message }));
}
