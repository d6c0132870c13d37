import { createHash } from "node:crypto";
import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import { createGunzip } from "node:zlib";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { linesOf } from "../../fingerprint/collection/stream-lines.ts";
import { BACKUP_FORMAT, type BackupRecord, backupRecord } from "../model/backup-records.ts";
import { GZIP_MAGIC, header, parseLine, trailer } from "./format.ts";

export interface ReadRecord {
  record: BackupRecord;
  chars: number;
}

type OnProgress = (done: number, total: number) => void;

const HEADER_AND_TRAILER = 2;

/**
 * Yields a backup's records. It throws for a damaged or truncated file, but only on reaching the damage, so
 * read the file through once with `checkBackup` before storing anything.
 */
export async function* readBackup(path: string, onProgress: OnProgress): AsyncGenerator<ReadRecord> {
  const hash = createHash("sha256");
  let [number, hasEnded] = [0, false];
  for await (const line of linesIn(path, onProgress)) {
    if (line?.trim() === "") continue;
    if (hasEnded) throw incompleteBackup(path, "something follows its last line");
    const json = parseLine(line);
    if (++number === 1) checkHeader(path, json);
    else if (isTrailer(json)) {
      const found = { records: number - HEADER_AND_TRAILER, sha256: hash.copy().digest("hex") };
      if (!isDeepStrictEqual(json.end, found)) throw incompleteBackup(path, "its checksum does not match");
      hasEnded = true;
    } else {
      const { data: record } = backupRecord.safeParse(json);
      if (!record) throw incompleteBackup(path, `line ${number} is cut or damaged`);
      yield { record, chars: line?.length ?? 0 };
    }
    hash.update(line ?? "");
  }
  if (number === 0) checkHeader(path, undefined);
  if (!hasEnded) throw incompleteBackup(path, "it is cut short");
}

export async function isBackup(path: string): Promise<boolean> {
  for await (const line of linesIn(path, () => {})) return header.safeParse(parseLine(line)).success;
  return false;
}

const isTrailer = (json: unknown): json is { end: unknown } =>
  typeof json === "object" && json !== null && "end" in json && trailer.safeParse(json).success;

async function* linesIn(path: string, onProgress: OnProgress): AsyncGenerator<string | undefined> {
  const { size, isCompressed } = inspect(path);
  const file = createReadStream(path);
  const bytes: Readable = isCompressed ? pipeline(file, createGunzip(), () => {}) : file;
  try {
    yield* linesOf(bytes, () => onProgress(file.bytesRead, size));
  } catch (cause) {
    throw incompleteBackup(path, messageOf(cause));
  }
}

function inspect(path: string): { size: number; isCompressed: boolean } {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const [descriptor, start] = [openSync(path, "r"), Buffer.alloc(GZIP_MAGIC.length)];
    readSync(descriptor, start);
    closeSync(descriptor);
    return { size: stats.size, isCompressed: start.equals(GZIP_MAGIC) };
  } catch (cause) {
    throw new WaysignError("bad_input", {
      message: `Cannot read ${path}: ${messageOf(cause)}.`,
      next: "Name a file that `waysign db backup` has written.",
      cause,
    });
  }
}

function checkHeader(path: string, json: unknown): void {
  const format = header.safeParse(json).data?.waysign_backup;
  if (format === undefined) {
    throw new WaysignError("bad_backup", {
      message: `${path} is not a waysign backup.`,
      next: "Nothing changed. Name a file that `waysign db backup` has written.",
    });
  }
  if (format <= BACKUP_FORMAT) return;
  throw new WaysignError("bad_backup", {
    message: `${path} has format ${format}, and this waysign reads only up to ${BACKUP_FORMAT}.`,
    next: "Nothing changed. Upgrade waysign.",
  });
}

function incompleteBackup(path: string, why: string): WaysignError {
  return new WaysignError("bad_backup", {
    message: `The backup ${path} is not whole: ${why}.`,
    next: "Nothing changed. Copy it again, or use another backup.",
  });
}
