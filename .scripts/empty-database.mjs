// Makes the empty embedded database that a first start unpacks. PostgreSQL's `initdb` takes seconds and over
// 800 MB under PGlite, so it runs here and not on each user's machine.
//
// No migration is applied, since the first one draws the id that tells one knowledge base from another.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { gzipSync } from "node:zlib";

const CACHE = "node_modules/.cache/waysign-empty-database";
/** All that the database depends on. While these files stay the same, a build reuses the last one's. */
const INPUTS = [import.meta.filename, "node_modules/@electric-sql/pglite/package.json"];
/** PGlite opens only one database, and these two would be two thirds of the files. */
const UNUSED_DATABASES = ["template0", "template1"];

export async function writeEmptyDatabase(path) {
  const hash = createHash("sha256");
  for (const input of INPUTS) hash.update(fs.readFileSync(input));
  const cached = join(CACHE, hash.digest("hex"));
  if (!fs.existsSync(cached)) {
    const packed = await createPacked();
    fs.rmSync(CACHE, { recursive: true, force: true });
    fs.mkdirSync(CACHE, { recursive: true });
    // The rename keeps a build that is killed from leaving half a file for the next one.
    fs.writeFileSync(`${cached}.new`, packed);
    fs.renameSync(`${cached}.new`, cached);
  }
  fs.copyFileSync(cached, path);
}

async function createPacked() {
  const { PGlite } = await import("@electric-sql/pglite");
  const folder = fs.mkdtempSync(join(tmpdir(), "waysign-empty-"));
  try {
    const pglite = await PGlite.create({ dataDir: folder });
    await pglite.exec("UPDATE pg_database SET datistemplate = false");
    for (const name of UNUSED_DATABASES) await pglite.exec(`DROP DATABASE ${name}`);
    await pglite.close();
    return pack(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** The format is `PackedDatabase`, in src/knowledge/drivers/empty-database.ts. */
function pack(folder) {
  const packed = { folders: [], files: {} };
  for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path).replaceAll(sep, "/");
    if (entry.isDirectory()) packed.folders.push(name);
    else packed.files[name] = gzipSync(fs.readFileSync(path)).toString("base64");
  }
  return JSON.stringify(packed);
}
