// Creates the embedded database, from the empty one that the build has made and the package ships.
import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { EMPTY_DATABASE_PATH } from "../../core/package.ts";

/** As .scripts/empty-database.mjs writes it. It is one file, because npm leaves out empty folders. */
interface PackedDatabase {
  folders: string[];
  /** Each file's content by its path, compressed with gzip and encoded as base64. */
  files: Record<string, string>;
}

/** Unpacks into a temporary folder and then renames that, so a kill never leaves half a database. */
export async function createEmptyDatabase(folder: string, packedPath = EMPTY_DATABASE_PATH): Promise<void> {
  const { folders, files } = readPacked(packedPath);
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  for (const name of folders) mkdirSync(join(draft, name), { recursive: true, mode: 0o700 });
  // The files are written side by side, since each waits for the disk. All must have ended before a failure
  // is reported, or they would write into the next attempt's folder.
  const writes = await Promise.allSettled(
    files.map(([name, bytes]) => writeFile(join(draft, name), bytes, { flush: true })),
  );
  for (const write of writes) if (write.status === "rejected") throw write.reason;
  renameSync(draft, folder);
}

function readPacked(path: string): { folders: string[]; files: [name: string, bytes: Buffer][] } {
  try {
    const { folders, files } = JSON.parse(readFileSync(path, "utf8")) as PackedDatabase;
    return {
      folders,
      files: Object.entries(files).map(([name, text]) => [name, gunzipSync(Buffer.from(text, "base64"))]),
    };
  } catch (cause) {
    throw new WaysignError("knowledge_unavailable", {
      message: `The embedded database cannot be created, because waysign's own ${path} is unreadable: ${messageOf(cause)}.`,
      next: "Install waysign again, or in a checkout run `npm run build`. Events wait on the board until then.",
      cause,
    });
  }
}
