// Keeps `npm run test:unit` quick: a unit test that starts a process or opens a database fails.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { vi } from "vitest";

const refusing = vi.hoisted(() => (what) => () => {
  throw new Error(`A unit test must not ${what}. Take ".unit" out of this file's name.`);
});

for (const name of ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"])
  childProcess[name] = refusing("start a process");
syncBuiltinESMExports();

vi.mock("../../coord/sqlite/library.ts", async (original) => ({
  ...(await original()),
  openSqlite: refusing("open SQLite"),
}));
vi.mock("@electric-sql/pglite", async (original) => ({
  ...(await original()),
  PGlite: { create: refusing("open PostgreSQL") },
}));
