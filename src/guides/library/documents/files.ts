// Lists, reads and writes the documents in a library's folder. Every `path` is relative to that folder.
import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { errorCode } from "../../../core/files/files.ts";
import { lineEndOf } from "../../../core/text/markdown.ts";
import { slug } from "../../../core/text/text.ts";
import { readTextFile, writeInPlace } from "../../../core/workspace/user-files.ts";
import { type DocumentKey, documentKey } from "../../../knowledge/library/library-index.ts";
import { LIBRARY_FORMAT, makePageFolder, PAGE_FOLDERS, type PageKind } from "../folder.ts";
import { LIBRARY } from "../limits.ts";
import { Page, PageFault } from "./document.ts";
import { ignoreInGit } from "./git-ignore.ts";
import { identityOf, statedVisibility } from "./identity.ts";

const SLUG_CHARS_MAX = 40;
const TOO_LARGE = `is larger than ${LIBRARY.fileBytes / 2 ** 20} MiB`;

/**
 * The paths of all documents of one kind. Symbolic links are skipped, because a cloned library may contain
 * links that lead anywhere on this machine.
 */
export function pagePaths(library: string, kind: PageKind): string[] {
  function below(inner: string, depth: number): string[] {
    return entriesOf(join(library, inner)).flatMap((entry) => {
      const path = `${inner}/${entry.name}`;
      if (entry.isDirectory()) return depth < LIBRARY.folderDepth ? below(path, depth + 1) : [];
      return entry.isFile() && /\.md$/i.test(path) ? path : [];
    });
  }
  return below(PAGE_FOLDERS[kind], 1).sort();
}

/**
 * Lists a folder without its hidden entries. An unreadable folder is an error: if it were treated as empty,
 * its documents would be dropped from the index.
 */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  } catch (cause) {
    if (errorCode(cause) === "ENOENT") return [];
    throw new WaysignError("bad_config", {
      message: `The library's folder ${folder} cannot be read: ${messageOf(cause)}.`,
      next: "Check its permissions, and the setting `library.folder`.",
      cause,
    });
  }
}

export function readPage(library: string, path: string): Page {
  const page = Page.parse(readPageText(join(library, path)));
  if (Number(page.field("format")) > LIBRARY_FORMAT) throw new PageFault("was written by a newer waysign");
  return page;
}

function readPageText(file: string): string {
  try {
    if (statSync(file).size <= LIBRARY.fileBytes) return readTextFile(file).text ?? "";
  } catch (error) {
    throw new PageFault(`cannot be read (${errorCode(error instanceof WaysignError ? error.cause : error)})`);
  }
  throw new PageFault(TOO_LARGE);
}

/** Writes a document, and keeps the encoding and line endings of an existing file. */
export function writePage(library: string, path: string, page: Page): void {
  const file = join(library, path);
  const { text = "", encode } = readTextFile(file);
  const bytes = encode(page.toString().replaceAll("\n", lineEndOf(text)));
  if (bytes.length > LIBRARY.fileBytes)
    throw new WaysignError("too_large", { message: `Its page ${TOO_LARGE}.`, next: "Add it in parts." });
  if (statedVisibility(page) === "private") ignoreInGit(library, path);
  writeInPlace(file, bytes, 0o600);
}

/** Where a document is to be written, with the document that is there already, if any. */
export interface Place {
  path: string;
  found?: Page;
}

export const placeOf = (library: string, path: string): Place => ({ path, found: readPage(library, path) });

/**
 * Chooses the path for a document that is not in the catalogue, and creates its folder. If another process
 * has written the same document in the meantime, it is returned as `existing`. Any other file at that path is
 * an error, and is never overwritten.
 */
export function placeOfNew(library: string, kind: PageKind, key: DocumentKey, title: string): Place {
  const { namespace, id } = key;
  makePageFolder(library, kind, namespace);
  const name = [slug(title, SLUG_CHARS_MAX), id.replace(`${kind}-`, "")].filter(Boolean).join("-");
  const path = posix.join(PAGE_FOLDERS[kind], namespace, `${name}.md`);
  if (!existsSync(join(library, path))) return { path };
  try {
    const found = readPage(library, path);
    if (documentKey(identityOf(kind, path, found)) === documentKey(key)) return { path, found };
  } catch (error) {
    if (!(error instanceof PageFault)) throw error;
  }
  throw new WaysignError("bad_input", {
    message: `${join(library, path)} is there already, and is not valid as ${id}.`,
    next: "Nothing changed. `waysign library list` says what is wrong with it.",
  });
}
