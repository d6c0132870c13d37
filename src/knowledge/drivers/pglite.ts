// Starts PGlite with settings that make commits durable.
import fs from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { tuneFlag } from "../../core/startup/v8-flags.ts";
import { SCHEMA } from "./database.ts";
import { checkFolder, explainFailedStart } from "./embedded-faults.ts";
import { createEmptyDatabase } from "./empty-database.ts";

const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  // This is the only sync method that reaches the fsync of Emscripten's file system.
  ...["-c", "wal_sync_method=fsync"],
  // A recycled WAL segment would keep forgotten text until it was overwritten.
  ...["-c", "wal_recycle=off"],
  // A small buffer is enough: the operating system caches the files too, and can reclaim that memory.
  ...["-c", "shared_buffers=16MB"],
  // ANALYZE then samples 3,000 rows of a table. With the default of 30,000 it takes seconds.
  ...["-c", "default_statistics_target=10"],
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
    if (!fs.existsSync(folder)) await createEmptyDatabase(folder);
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
 * Emscripten's file system for Node has no fsync, and reports success without syncing. This adds a real one.
 */
function enableFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
}
