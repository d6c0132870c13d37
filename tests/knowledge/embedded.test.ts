import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openEmbedded } from "../../src/knowledge/drivers/embedded.ts";
import { createEmptyDatabase } from "../../src/knowledge/drivers/empty-database.ts";
import { copyEmptyDatabase } from "../support/engines.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

function open(folder) {
  const db = openEmbedded(folder);
  onTestFinished(() => db.close());
  return db;
}

test("a commit reaches the disk", async () => {
  const db = open(copyEmptyDatabase(join(scratchFolder(), "database")));
  await db.query("CREATE TABLE public.notes (x int)");
  const fsync = vi.spyOn(fs, "fsyncSync");
  onTestFinished(() => fsync.mockRestore());
  await db.query("INSERT INTO public.notes VALUES (1)");
  expect(fsync).toHaveBeenCalled();
});

test("a first start that was cut short is done again", async () => {
  const root = scratchFolder();
  writeFiles(root, { "database.new/PG_VERSION": "19\n", "database.new/global/half": "" });
  expect(await open(join(root, "database")).query("SELECT 1 AS one")).toEqual([{ one: 1 }]);
  expect(fs.readdirSync(root)).toEqual(["database"]);
});

test("a damaged copy of the empty database says so, and leaves no folder", async () => {
  const root = scratchFolder();
  writeFiles(root, { "packed.json": '{"folders": ["base"], "files": {"PG_VERSION": "bm8gZ3ppcA=="}}' });
  await expect(createEmptyDatabase(join(root, "database"), join(root, "packed.json"))).rejects.toMatchObject({
    next: expect.stringContaining("Install waysign again"),
  });
  expect(fs.readdirSync(root)).toEqual(["packed.json"]);
});

test.each([
  ["of another PostgreSQL", { PG_VERSION: "17\n" }, /PostgreSQL 17/],
  ["that has lost its version file", { "base/1": "rows" }, /no readable PG_VERSION/],
])("a folder %s is refused and left alone", async (_, files, message) => {
  const folder = scratchFolder();
  writeFiles(folder, files);
  await expect(open(folder).query("SELECT 1")).rejects.toThrow(message);
  expect(fs.readdirSync(folder)).toHaveLength(1);
});

test("it checkpoints and vacuums by itself, and vacuums more seldom as it grows", async () => {
  const db = open(copyEmptyDatabase(join(scratchFolder(), "database")));
  await db.transaction((session) => session.script("CREATE TABLE public.bulk (x text)"));
  const state = `SELECT reltuples AS "knownRows", pg_current_wal_lsn() - redo_lsn < 1e6 AS "isCheckpointed"
    FROM pg_class, pg_control_checkpoint() WHERE relname = 'bulk'`;
  async function afterAdding(rows) {
    await db.query("INSERT INTO public.bulk SELECT repeat('x', 1800) FROM generate_series(1, $1)", [rows]);
    for (let count = 0; count < 20; count++) await db.transaction(async () => {});
    return (await db.query(state))[0];
  }

  expect(await afterAdding(1000)).toEqual({ knownRows: -1, isCheckpointed: false });
  expect(await afterAdding(39000)).toEqual({ knownRows: 40000, isCheckpointed: true });
  expect(await afterAdding(38000)).toEqual({ knownRows: 40000, isCheckpointed: true });
  expect(await afterAdding(14000)).toMatchObject({ knownRows: 92000 });
});
