// Starts PGlite so that a commit is on the disk, and a kill during the first start does no harm.
import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { messageOf, WaysignError } from "../../base/errors.ts";
import { readIfPresent } from "../../base/files.ts";
import { SCHEMA } from "./database.ts";

/** Each minor version of PGlite may be another major of PostgreSQL, so package.json pins it exactly. */
const POSTGRES_MAJOR = "19";

const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  // Of the ways to sync, only this one reaches Emscripten's file system.
  ...["-c", "wal_sync_method=fsync"],
];

interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number }) => number };
}

export async function startPglite(folder: string): Promise<PGlite> {
  try {
    if (!fs.existsSync(folder)) await create(folder);
    checkMajor(folder);
    const pglite = await PGlite.create({ dataDir: folder, startParams: START_PARAMETERS });
    enableFsync(pglite);
    await pglite.exec(`SET search_path = ${SCHEMA}`);
    return pglite;
  } catch (cause) {
    if (cause instanceof WaysignError) throw cause;
    throw new WaysignError("knowledge_unavailable", {
      message: `The embedded database in ${folder} does not start: ${messageOf(cause)}.`,
      next: "Check that folder's permissions and free space. Events wait on the board until then.",
      cause,
    });
  }
}

/** The folder gets its name only once it is whole. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { recursive: true, mode: 0o700 });
  await (await PGlite.create({ dataDir: draft })).close();
  for (const entry of fs.readdirSync(draft, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) syncFile(join(entry.parentPath, entry.name));
  }
  fs.renameSync(draft, folder);
}

function syncFile(path: string): void {
  const descriptor = fs.openSync(path, "r+");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function checkMajor(folder: string): void {
  const major = readIfPresent(join(folder, "PG_VERSION"))?.trim();
  if (major === POSTGRES_MAJOR) return;
  // Without the file PGlite would make a new database on top of what is there.
  const state = major
    ? `was made by PostgreSQL ${major}, and this waysign has ${POSTGRES_MAJOR}`
    : "has no PG_VERSION";
  throw new WaysignError("knowledge_unavailable", {
    message: `The embedded database in ${folder} ${state}.`,
    next: "Use the waysign that made it, or ask your user to move that folder aside. Nothing was changed.",
  });
}

/** Emscripten's file system for Node has no fsync, and reports success without one. */
function enableFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
}
