import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { listedAgents } from "../../coord/agents/agent.ts";
import { boardFile, boardSchemaStatus, openBoard } from "../../coord/open.ts";
import { BoardFault } from "../../coord/sqlite/fault.ts";
import { openSqlite } from "../../coord/sqlite/library.ts";
import { retryWhileOthersCommit } from "../../coord/sqlite/sqlite.ts";
import { readMigrations } from "../../migrations/ledger.ts";
import { shippedMigrations } from "../../src/core/package.ts";
import { boardOptions, FakeWorld, testBoard } from "../support/board.ts";
import { migrationAfter } from "../support/migrations.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const shipped = shippedMigrations("board");
const later = migrationAfter(shipped);
const faultOf = (work) => {
  try {
    work();
  } catch (error) {
    if (!(error instanceof BoardFault)) throw error;
    return error.reason;
  }
  return undefined;
};
const faultOnOpening = (options) => faultOf(() => openBoard(options, new FakeWorld()).close());

test("an older board is migrated and keeps its rows", () => {
  const folder = scratchFolder();
  testBoard(boardOptions(folder, shipped.slice(0, 1))).board.run(
    "INSERT INTO agents (id, name, host, scope, registered_at, seen_at, seen_awake_ms) VALUES ('a', 'east', 'cli', '', 0, 0, 0)",
  );
  expect(boardSchemaStatus(boardOptions(folder))).toMatchObject({ version: 1, pending: shipped.slice(1) });
  expect(listedAgents(testBoard(boardOptions(folder)).board)).toMatchObject([{ name: "east" }]);
  expect(boardSchemaStatus(boardOptions(folder)).pending).toEqual([]);
});

test("a migration that fails leaves no trace, and those before it stay", () => {
  const folder = scratchFolder();
  const broken = boardOptions(folder, [...shipped, later("CREATE TABLE half (x); SELECT nonsense")]);
  expect(() => testBoard(broken)).toThrow(/nonsense/);
  expect(boardSchemaStatus(broken).version).toBe(shipped.length);
  expect(
    testBoard(boardOptions(folder)).board.get("SELECT 1 FROM sqlite_schema WHERE name = 'half'"),
  ).toBeUndefined();
});

test("a newer schema is refused, unless its oldest supported client allows this one", () => {
  const { board, options } = testBoard(
    boardOptions(undefined, [...shipped, later("CREATE TABLE added (x)", shipped.length)]),
  );
  expect(faultOnOpening(boardOptions(options.folder))).toBeUndefined();
  board.run("UPDATE schema_migrations SET oldest_client = NULL");
  expect(faultOnOpening(boardOptions(options.folder))).toEqual({
    kind: "newer",
    version: shipped.length + 1,
    knownVersion: shipped.length,
  });
});

test.each([
  "UPDATE schema_migrations SET checksum = '' WHERE version = 2",
  "DELETE FROM schema_migrations WHERE version = 2",
])("an altered schema is refused: %s", (change) => {
  const { board, options } = testBoard();
  board.run(change);
  expect(faultOnOpening(options)).toEqual({ kind: "altered", name: shipped[1].name });
});

test("a migration's checksum does not depend on line ends, and its header names the oldest client", () => {
  const folder = scratchFolder();
  const sql = "-- oldest client: 1\nSELECT 1;\n";
  writeFiles(folder, { "001-lf.sql": sql, "002-crlf.sql": sql.replaceAll("\n", "\r\n"), "notes.txt": "" });
  const [first, second, ...rest] = readMigrations(folder);
  expect([second.checksum, second.oldestClient, rest]).toEqual([first.checksum, 1, []]);
});

test("a locked board is busy for a writer, and open to a reader", () => {
  const holder = testBoard();
  const other = testBoard(holder.options);
  holder.board.write(() => {
    expect(faultOf(() => other.join("west"))).toEqual({ kind: "busy" });
    expect(listedAgents(other.board)).toEqual([]);
  });
});

test("a write that throws leaves nothing", () => {
  const { board, join } = testBoard();
  const halfDone = () => {
    join("east");
    throw new Error("no");
  };
  expect(() => board.write(halfDone)).toThrow("no");
  expect(listedAgents(board)).toEqual([]);
});

test("a full disk is named, and the board works again once there is room", () => {
  const { board, join } = testBoard();
  board.get("PRAGMA max_page_count = 1");
  expect(faultOf(() => join("east", { branch: "x".repeat(100_000) }))).toEqual({ kind: "full" });
  board.get("PRAGMA max_page_count = 100000");
  expect(join("east").name).toBe("east");
});

test("a file that is no database is named as damaged", () => {
  const options = boardOptions();
  writeFileSync(boardFile(options.folder), "not a database ".repeat(100));
  expect(faultOnOpening(options)).toEqual({ kind: "damaged" });
});

test("a writer goes on waiting while others get through, and not for one that is stuck", () => {
  const { board, join, options } = testBoard();
  const sqlite = openSqlite(boardFile(options.folder), { timeout: 0 });
  onTestFinished(() => void sqlite.close());
  let attempts = 0;
  const lock = () => sqlite.exec("BEGIN IMMEDIATE; COMMIT");
  function whileHeld() {
    board.run("BEGIN IMMEDIATE");
    try {
      return lock();
    } finally {
      board.run("ROLLBACK");
    }
  }
  retryWhileOthersCommit(sqlite, 5, () => {
    if (++attempts > 3) return lock();
    join(`agent-${attempts}`);
    return whileHeld();
  });
  expect(attempts).toBe(4);

  attempts = 0;
  const stuck = () => ++attempts && whileHeld();
  expect(() => retryWhileOthersCommit(sqlite, 5, stuck)).toThrow("locked");
  expect(attempts).toBe(1);
});
