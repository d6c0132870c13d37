// Starts PGlite with settings that make commits durable, and creates its database in a way that survives a
// kill.
import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { tuneFlag } from "../../core/startup/v8-flags.ts";
import { SCHEMA } from "./database.ts";
import { checkFolder, explainFailedStart } from "./embedded-faults.ts";

const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  // This is the only sync method that reaches the fsync of Emscripten's file system.
  ...["-c", "wal_sync_method=fsync"],
  // A recycled WAL segment would keep forgotten text until it was overwritten.
  ...["-c", "wal_recycle=off"],
  // A small buffer is enough: the operating system caches the files too, and can reclaim that memory.
  ...["-c", "shared_buffers=16MB"],
];

/**
 * This V8 flag optimises only the hottest WebAssembly functions. By default V8 optimises so much of
 * PostgreSQL that compiling takes about as long as the work itself.
 */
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

/**
 * Creates the database in a temporary folder and then renames that, so a kill never leaves half a database.
 */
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

/**
 * Emscripten's file system for Node has no fsync, and reports success without syncing. This adds a real one.
 */
function enableFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
}
