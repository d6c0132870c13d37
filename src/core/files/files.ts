import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../../../coord/sqlite/error-code.ts";
import { messageOf, WaysignError } from "../errors.ts";

export { errorCode };

/** The file's text, or undefined when there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(errorCode(error))) return undefined;
    throw error;
  }
}

/**
 * Reads one of waysign's own caches or state files. One that is missing or half written is no error, and
 * gives undefined.
 */
export function readJsonFile<T>(path: string): T | undefined {
  // Most of these files do not exist, and checking is faster than catching the exception.
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return undefined;
  }
}

/** Writes a file atomically: another process reads the old text or the new, and never a part. */
export function replaceFile(path: string, text: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode });
  renameSync(draft, path);
}

/** As `replaceFile`, but it also creates the folder, and a failure becomes an error with a next step. */
export function writeOrExplain(path: string, text: string | Uint8Array, mode?: number): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, text, mode);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

export function cannotWrite(path: string, cause: unknown): WaysignError {
  return new WaysignError("file_unwritable", {
    message: `Cannot write ${path}: ${messageOf(cause)}.`,
    next: "Check its permissions, and run this outside any sandbox.",
    cause,
  });
}

/**
 * Whether a path is a symbolic link whose target is missing. It must come from `realPath`, which resolves all
 * other links.
 */
export function isDanglingLink(path: string): boolean {
  return (
    existsSync(`${dirname(path)}/`) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true
  );
}
