// Reads one local file as sources. Most files give one, and a bookmarks file gives one per post.
import { readFileSync, statSync } from "node:fs";
import { basename, parse } from "node:path";
import { realPath } from "../../../core/files/paths.ts";
import { formatOfName, NAME_A_SOURCE, type SourceFormat } from "./formats/format.ts";
import { sourcesOf } from "./formats/readers.ts";
import { FORMAT_BYTES_MAX } from "./limits.ts";
import type { ReadSourceOptions } from "./options.ts";
import type { LibrarySource } from "./source.ts";
import { NotASource, tooLarge } from "./unreadable.ts";

export async function readSourceFile(
  path: string,
  { env, progress }: ReadSourceOptions,
): Promise<LibrarySource[]> {
  const address = realPath(path);
  const format = formatOfName(basename(address)) ?? formatOfName(basename(path));
  if (!format) throw new NotASource("it is not a kind of file that the library takes", NAME_A_SOURCE);
  progress?.(`Reading ${basename(path)}`);
  return sourcesOf(format, { address, name: parse(address).name, bytes: bytesOf(address, format) }, env);
}

export function bytesOf(path: string, format: SourceFormat): Buffer {
  const stats = statSync(path);
  // Opening a named pipe would block until something writes to it.
  if (!stats.isFile()) throw new NotASource("it is not a regular file", "Save its content to a file first.");
  if (stats.size > FORMAT_BYTES_MAX[format]) throw tooLarge(FORMAT_BYTES_MAX[format]);
  return readFileSync(path);
}
