import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../../../coord/error-code.ts";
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

/** For waysign's own small notes, where a missing or torn one only means "nothing known". */
export function readJsonFile<T>(path: string): T | undefined {
  // Most are missing, and an exception costs more than a look.
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return undefined;
  }
}

/** A reader sees the old text or the new, never a part. */
export function replaceFile(path: string, text: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode });
  renameSync(draft, path);
}

/** As `replaceFile`, with its folder, for a file that the caller has asked for. */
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

/** For a real path, in which only a link that leads nowhere is left unresolved. */
export function isDanglingLink(path: string): boolean {
  return (
    existsSync(`${dirname(path)}/`) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true
  );
}
