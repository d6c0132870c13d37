// Starts PGlite so that a commit is on the disk, and a kill during the first start does no harm.
import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { tuneFlag } from "../../core/startup/v8-flags.ts";
import { SCHEMA } from "./database.ts";
import { checkFolder, explainFailedStart } from "./embedded-faults.ts";

const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  // Of the ways to sync, only this one reaches Emscripten's file system.
  ...["-c", "wal_sync_method=fsync"],
  // A recycled segment of the log would keep forgotten text until it was written over.
  ...["-c", "wal_recycle=off"],
  // The system caches the files too, and can take that memory back.
  ...["-c", "shared_buffers=16MB"],
];

/** By default V8 optimises so much of PostgreSQL that compiling takes about as long as the work itself. */
const OPTIMISE_ONLY_THE_HOTTEST = ["wasm-tiering-budget", 2_000_000_000] as const;

interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number }) => number };
}

export async function startPglite(folder: string): Promise<PGlite> {
  tuneFlag(...OPTIMISE_ONLY_THE_HOTTEST);
  try {
    if (!fs.existsSync(folder)) await create(folder);
    checkFolder(folder);
    const pglite = await PGlite.create({
      dataDir: folder,
      startParams: START_PARAMETERS,
      extensions: { vector },
    });
    enableFsync(pglite);
    await pglite.exec(`SET search_path = ${SCHEMA}`);
    return pglite;
  } catch (cause) {
    throw explainFailedStart(folder, cause);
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

/** Emscripten's file system for Node has no fsync, and reports success without one. */
function enableFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
}
