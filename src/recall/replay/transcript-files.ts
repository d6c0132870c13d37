// Finds transcript files, and reads each one row by row.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Payload } from "../../../hooks/event.ts";
import { objectsOf } from "../../../hooks/shared/transcript-rows.ts";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { realPath } from "../../core/files/paths.ts";
import { LINE_CHARS_MAX } from "../../core/limits.ts";
import { linesOf } from "../../fingerprint/collection/stream-lines.ts";

export interface TranscriptFile {
  path: string;
  bytes: number;
  changedAtMs: number;
}

/** Stands for a row that is not valid JSON, or is too long to read. */
export const DAMAGED = Symbol("damaged");

const TRANSCRIPT_NAME = /\.jsonl?(?:\.(?:gz|zstd?))?$/i;
const CHUNK_BYTES = 1024 * 1024;

/** A folder is searched to any depth. Links to folders within it are not followed. */
export function findTranscripts(paths: readonly string[]): TranscriptFile[] {
  const found = paths.flatMap((path) => {
    try {
      return statSync(path).isDirectory() ? filesBelow(path) : [path];
    } catch (cause) {
      throw new WaysignError("bad_input", {
        message: `Cannot read ${path}: ${messageOf(cause)}.`,
        next: "Name a transcript, or a folder of them such as ~/.claude/projects.",
        cause,
      });
    }
  });
  return [...new Set(found.map(realPath))].flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, bytes: stats.size, changedAtMs: stats.mtimeMs } : [];
  });
}

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesBelow(path);
    return TRANSCRIPT_NAME.test(entry.name) ? [path] : [];
  });
}

/**
 * Reads JSON Lines, or one JSON document that is either a list of rows or a row with the others in its
 * `messages`. `onBytes` is called with the number of bytes as they are read.
 */
export async function* rowsOf(
  path: string,
  onBytes: (count: number) => void,
): AsyncGenerator<Payload | typeof DAMAGED> {
  let document: string | undefined;
  let count = 0;
  for await (const line of linesOf(createReadStream(path, { highWaterMark: CHUNK_BYTES }), onBytes)) {
    if (line?.trim() === "") continue;
    if (++count === 1 && /^[{[]$/.test(line?.trim() ?? "")) document = "";
    // A first line of only `{` or `[` opens a document if the second line is indented. Otherwise it was a
    // truncated row.
    if (count === 2 && document !== undefined && !/^\s/.test(line ?? "")) {
      document = undefined;
      yield DAMAGED;
    }
    if (document === undefined) yield* parsed(line);
    else if (document.length <= LINE_CHARS_MAX) document += line;
  }
  if (document !== undefined) yield* parsed(document);
}

function parsed(json: string | undefined): (Payload | typeof DAMAGED)[] {
  try {
    const row: unknown = JSON.parse(json ?? "");
    if (Array.isArray(row)) return objectsOf(row);
    return typeof row === "object" && row !== null
      ? [row as Payload, ...objectsOf((row as Payload).messages)]
      : [DAMAGED];
  } catch {
    return [DAMAGED];
  }
}
