// Explains why the embedded database does not work. It tells damage from other faults, such as a full disk,
// because only damage is a reason for `waysign repair` to move the database aside.
import { accessSync, constants, existsSync, readFileSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { errorCode, readIfPresent } from "../../core/files/files.ts";

/**
 * A minor version of PGlite may bring a new major version of PostgreSQL, so package.json pins PGlite exactly.
 */
const POSTGRES_MAJOR = "19";
const CONTROL_FILE = { path: "global/pg_control", bytes: 8192, versionAt: 8, versionMax: 9999 };
/** PostgreSQL needs room for two WAL segments. */
const FREE_BYTES_MIN = 32 * 1024 * 1024;
/** The SQLSTATE codes for corrupt data, a corrupt index and a missing file. */
const DAMAGED_STATE = /^(XX00[12]|58P01)$/;
/** The SQLSTATE classes for a lack of resources, such as a full disk, and for system errors. */
const RESOURCE_STATE = /^(53|58)/;

export const isDamage = (error: unknown): boolean =>
  error instanceof WaysignError && error.details.damaged === true;

/** Throws for the faults that can be seen in the database's files without starting it. */
export function checkFolder(folder: string): void {
  const major = readIfPresent(join(folder, "PG_VERSION"))?.trim();
  // Without this file, PGlite would create a new database on top of the existing one.
  if (!/^\d+$/.test(major ?? "")) throw damaged(folder, "it has no readable PG_VERSION");
  if (major !== POSTGRES_MAJOR) {
    throw new WaysignError("knowledge_unavailable", {
      message: `The embedded database in ${folder} was made by PostgreSQL ${major}, and this waysign has ${POSTGRES_MAJOR}.`,
      next: "Make a `db backup` with the waysign that made it. Your user can then move that folder aside, and restore the backup. Nothing was changed.",
    });
  }
  if (!hasControlFile(folder)) throw damaged(folder, `its ${CONTROL_FILE.path} is not whole`);
}

function hasControlFile(folder: string): boolean {
  const { path, bytes, versionAt, versionMax } = CONTROL_FILE;
  const control = existsSync(join(folder, path)) ? readFileSync(join(folder, path)) : undefined;
  const version = control?.length === bytes ? control.readUInt32LE(versionAt) : 0;
  return version > 0 && version <= versionMax;
}

export function explainFailedStart(folder: string, cause: unknown): WaysignError {
  if (cause instanceof WaysignError) return cause;
  return existsSync(folder) && canWrite(folder)
    ? damaged(folder, messageOf(cause), cause)
    : unwritable(folder, cause);
}

export function explainFailedQuery(folder: string, error: unknown): unknown {
  const state = errorCode(error);
  if (DAMAGED_STATE.test(state)) return damaged(folder, messageOf(error), error);
  return RESOURCE_STATE.test(state) ? unwritable(folder, error) : error;
}

function canWrite(folder: string): boolean {
  try {
    for (const path of [dirname(folder), folder, join(folder, CONTROL_FILE.path)])
      accessSync(path, constants.W_OK);
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize >= FREE_BYTES_MIN;
  } catch {
    return false;
  }
}

function damaged(folder: string, why: string, cause?: unknown): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message: `The embedded database in ${folder} is damaged: ${why}.`,
    next: "`waysign repair` moves it aside, and fills a new one from the boards. Events wait there until then.",
    details: { damaged: true },
    cause,
  });
}

function unwritable(folder: string, cause: unknown): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message: `The embedded database in ${folder} cannot be written: ${messageOf(cause)}.`,
    next: "Check that folder's permissions and free space. Events wait on the board until then.",
    cause,
  });
}
