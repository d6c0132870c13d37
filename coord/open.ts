import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Migration, type SchemaStatus, schemaStatus } from "../migrations/ledger.ts";
import { Board, changeMarkerFile } from "./board.ts";
import type { BoardRuntime } from "./runtime.ts";
import { BoardFault, withBoardFaults } from "./sqlite/fault.ts";
import { openSqlite } from "./sqlite/library.ts";
import { migrate, readSchemaStatus } from "./sqlite/migrate.ts";
import { pause } from "./sqlite/pause.ts";
import { isBusy, type Sqlite } from "./sqlite/sqlite.ts";

export interface BoardOptions {
  folder: string;
  migrations: readonly Migration[];
  /** How long to wait for another writer. */
  busyTimeoutMs: number;
  /** How many timeouts in a row to wait, provided that other writers keep committing. The default is 1. */
  busyTurns?: number;
}

/**
 * SQLite's page size. Until its first checkpoint a board's file is one page, and all its data is in the WAL.
 */
const PAGE_BYTES = 4096;
const WAL_RETRY_JITTER_MS = 20;
/** In SQLite's file header, these two bytes are 2 in WAL mode and 1 otherwise. */
const JOURNAL_MODE_BYTES = { start: 18, end: 20 };

export const boardFile = (folder: string): string => join(folder, "board.db");

/** Opens the board, and creates or migrates it as needed. */
export function openBoard(options: BoardOptions, runtime: BoardRuntime): Board {
  const { sqlite, unwritable } = connect(options);
  try {
    const { refusal } = withBoardFaults(options.folder, () =>
      migrate(sqlite, options.migrations, options.busyTurns),
    );
    if (refusal) throw new BoardFault(options.folder, refusal);
    return new Board(options.folder, sqlite, runtime, { unwritable, busyTurns: options.busyTurns });
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** A migrated empty database, kept so that later boards in memory need not run the migrations again. */
let emptyBoard: Buffer | undefined;

/** Opens an empty board in memory, which writes nothing to disk. */
export function openBoardInMemory({ folder, migrations }: BoardOptions, runtime: BoardRuntime): Board {
  const sqlite = openSqlite(emptyBoard ?? ":memory:", {});
  migrate(sqlite, migrations);
  emptyBoard ??= sqlite.serialize();
  return new Board(folder, sqlite, runtime);
}

/** Opens an empty board in a temporary file that SQLite deletes on close, for data too large for memory. */
export function openScratchBoard({ folder, migrations }: BoardOptions, runtime: BoardRuntime): Board {
  const sqlite = openSqlite("", {});
  migrate(sqlite, migrations);
  return new Board(folder, sqlite, runtime);
}

/** Returns the schema's status without creating or migrating the board. */
export function boardSchemaStatus(options: BoardOptions): SchemaStatus {
  if (!existsSync(boardFile(options.folder))) return schemaStatus(options.migrations, []);
  const { sqlite } = connect(options);
  try {
    return withBoardFaults(options.folder, () => readSchemaStatus(sqlite, options.migrations));
  } finally {
    sqlite.close();
  }
}

/**
 * Connects to the board's file. If that is read-only or the disk is full, it falls back to a copy in memory.
 */
function connect(options: BoardOptions): { sqlite: Sqlite; unwritable?: BoardFault } {
  const { folder } = options;
  try {
    return { sqlite: withBoardFaults(folder, () => connectToFile(options)) };
  } catch (error) {
    if (!(error instanceof BoardFault && error.allowsReads && isWalEmpty(boardFile(folder)))) throw error;
    return { sqlite: withBoardFaults(folder, () => connectToCopy(boardFile(folder))), unwritable: error };
  }
}

function connectToFile({ folder, busyTimeoutMs }: BoardOptions): Sqlite {
  const mayBeTruncated = isSmallButUsed(folder);
  // This is checked before opening, because SQLite deletes the WAL of an empty file, and `repair` needs it.
  if (mayBeTruncated && statSync(boardFile(folder)).size === 0) throw truncatedFault(folder);
  const sqlite = openSqlite(boardFile(folder), { timeout: busyTimeoutMs });
  try {
    if (mayBeTruncated && !sqlite.prepare("SELECT 1 FROM sqlite_schema").get()) throw truncatedFault(folder);
    switchToWal(sqlite, busyTimeoutMs);
    // In WAL mode, NORMAL saves an fsync per commit, and a killed process still loses no commit.
    sqlite.pragma("synchronous = NORMAL");
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/**
 * Whether the board's file has at most one page although it has had commits, as its change marker shows. Such
 * a file may have been truncated, and SQLite would take it for a new database.
 *
 * If the file is missing, this prepares the folder for a new board. Deleting a board is the way to start
 * afresh, so the old marker is removed too.
 */
function isSmallButUsed(folder: string): boolean {
  const stats = statSync(boardFile(folder), { throwIfNoEntry: false });
  if (stats) return stats.size <= PAGE_BYTES && existsSync(changeMarkerFile(folder));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  rmSync(changeMarkerFile(folder), { force: true });
  return false;
}

const truncatedFault = (folder: string): BoardFault =>
  new BoardFault(folder, { kind: "damaged" }, "it was in use, and is now empty");

/** Retries by hand, because SQLite ignores its busy timeout when two processes switch to WAL mode at once. */
function switchToWal(sqlite: Sqlite, timeoutMs: number): void {
  for (let waitedMs = 0; ; ) {
    const startedMs = Date.now();
    try {
      sqlite.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (!isBusy(error)) throw error;
      const pauseMs = 1 + Math.random() * WAL_RETRY_JITTER_MS;
      waitedMs += pauseMs + Math.max(0, Date.now() - startedMs);
      if (waitedMs >= timeoutMs) throw error;
      pause(pauseMs);
    }
  }
}

/** Whether the WAL is empty, so that the database file alone holds the whole board. */
function isWalEmpty(file: string): boolean {
  return !existsSync(`${file}-wal`) || statSync(`${file}-wal`).size === 0;
}

/**
 * Loads the board into memory. In WAL mode even a reader must create files beside the database, which fails
 * in a read-only folder. The copy's header is patched, since a database in memory cannot be in WAL mode.
 */
function connectToCopy(file: string): Sqlite {
  // existsSync would report a board that we may not access as missing, whereas statSync throws.
  if (!statSync(file, { throwIfNoEntry: false })?.size) return openSqlite(":memory:", {});
  return openSqlite(readFileSync(file).fill(1, JOURNAL_MODE_BYTES.start, JOURNAL_MODE_BYTES.end), {});
}
