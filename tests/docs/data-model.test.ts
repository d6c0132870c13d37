// Compares the tables that docs/data-model.md describes with those of stores that waysign has just created.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "../../coord/sqlite/library.ts";
import { copyMigratedDatabase } from "../support/engines.ts";
import { boardSandbox, Sandbox } from "../support/sandbox.ts";
import { scratchFolder } from "../support/scratch.ts";

const SECTIONS = readFileSync("docs/data-model.md", "utf8").split(/^## /m);

/** The page gives each table a row that starts with its name, and has its key in the third cell. */
function documentedTables(heading) {
  const section = SECTIONS.find((text) => text.startsWith(`${heading}\n`));
  return [...section.matchAll(/^\| `(\w+)` \|[^|]*\|([^|]*)\|/gm)].map(([, name, key]) => ({
    name,
    keyColumns: key.match(/(?<=`)[a-z_]+(?=`)/g) ?? [],
  }));
}

/** `columns` has a row of `{table, column}` for each column of the real store. */
function expectDocumented(heading, columns) {
  const documented = documentedTables(heading);
  const tables = new Set(columns.map(({ table }) => table));
  expect(documented.map(({ name }) => name).sort()).toEqual([...tables].sort());
  const keys = documented.flatMap(({ name, keyColumns }) => keyColumns.map((column) => `${name}.${column}`));
  const existing = new Set(columns.map(({ table, column }) => `${table}.${column}`));
  expect(keys.filter((key) => !existing.has(key))).toEqual([]);
}

function sqliteColumns(file) {
  const db = openSqlite(file, { fileMustExist: true });
  onTestFinished(() => {
    db.close();
  });
  const sql = `SELECT tables.name AS "table", columns.name AS "column"
    FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type IN ('table', 'view') AND tables.name NOT LIKE 'sqlite%'`;
  return db.prepare(sql).all();
}

test("the page has exactly the board's tables", async () => {
  const { repo, add } = boardSandbox();
  await add("Create the board");
  expectDocumented("The board", sqliteColumns(join(repo, ".git/waysign/board.db")));
});

test("the page has exactly the knowledge base's tables and views", async () => {
  const folder = join(scratchFolder(), "database");
  copyMigratedDatabase(folder);
  const db = new PGlite(folder);
  onTestFinished(() => db.close());
  const { rows } = await db.query(`SELECT table_name AS "table", column_name AS "column"
    FROM information_schema.columns WHERE table_schema = 'waysign'`);
  expectDocumented("The knowledge base", rows);
});

test("the page has exactly the private index's tables", async () => {
  const box = new Sandbox();
  const repo = box.repo({ "note.md": "# Backups\n\nBackups are kept for a month.\n" });
  await box.json(repo, ["library", "add", "note.md", "--visibility", "private"]);
  const indexes = join(box.env.WAYSIGN_HOME, "library-index");
  const [libraryId] = readdirSync(indexes);
  expectDocumented("The private index", sqliteColumns(join(indexes, libraryId, "private.db")));
});
