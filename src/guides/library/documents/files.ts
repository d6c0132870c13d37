// Lists, reads and writes the documents in a library's folder. `root` is that folder, and every `path` is
// relative to it.
import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { errorCode } from "../../../core/files/files.ts";
import { lineEndOf } from "../../../core/text/markdown.ts";
import { slug } from "../../../core/text/text.ts";
import { readTextFile, writeInPlace } from "../../../core/workspace/user-files.ts";
import { type DocumentKey, documentKey } from "../../../knowledge/library/types.ts";
import { DOCUMENT_FOLDERS, type DocumentFileKind, LIBRARY_FORMAT, makeDocumentFolder } from "../folder.ts";
import { LIBRARY } from "../limits.ts";
import { InvalidDocument, LibraryDocument } from "./document.ts";
import { ignoreInGit } from "./git-ignore.ts";
import { identityOf, statedVisibility } from "./identity.ts";

const SLUG_CHARS_MAX = 40;
const TOO_LARGE = `is larger than ${LIBRARY.fileBytes / 2 ** 20} MiB`;

/**
 * The paths of all documents of one kind. Symbolic links are skipped, because a cloned library may contain
 * links that lead anywhere on this machine.
 */
export function documentPaths(root: string, kind: DocumentFileKind): string[] {
  function below(inner: string, depth: number): string[] {
    return entriesOf(join(root, inner)).flatMap((entry) => {
      const path = `${inner}/${entry.name}`;
      if (entry.isDirectory()) return depth < LIBRARY.folderDepth ? below(path, depth + 1) : [];
      return entry.isFile() && /\.md$/i.test(path) ? path : [];
    });
  }
  return below(DOCUMENT_FOLDERS[kind], 1).sort();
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

export function readDocumentFile(root: string, path: string): LibraryDocument {
  const document = LibraryDocument.parse(readDocumentText(join(root, path)));
  if (Number(document.field("format")) > LIBRARY_FORMAT)
    throw new InvalidDocument("was written by a newer waysign");
  return document;
}

function readDocumentText(file: string): string {
  try {
    if (statSync(file).size <= LIBRARY.fileBytes) return readTextFile(file).text ?? "";
  } catch (error) {
    throw new InvalidDocument(
      `cannot be read (${errorCode(error instanceof WaysignError ? error.cause : error)})`,
    );
  }
  throw new InvalidDocument(TOO_LARGE);
}

/** Writes a document, and keeps the encoding and line endings of an existing file. */
export function writeDocumentFile(root: string, path: string, document: LibraryDocument): void {
  const file = join(root, path);
  const { text = "", encode } = readTextFile(file);
  const bytes = encode(document.toString().replaceAll("\n", lineEndOf(text)));
  if (bytes.length > LIBRARY.fileBytes)
    throw new WaysignError("too_large", { message: `Its document ${TOO_LARGE}.`, next: "Add it in parts." });
  if (statedVisibility(document) === "private") ignoreInGit(root, path);
  writeInPlace(file, bytes, 0o600);
}

/** Where a document is to be written, with the document that is there already, if any. */
export interface WriteTarget {
  path: string;
  existing?: LibraryDocument;
}

export const existingTarget = (root: string, path: string): WriteTarget => ({
  path,
  existing: readDocumentFile(root, path),
});

/**
 * Chooses the path for a document that is not in the catalogue, and creates its folder. If another process
 * has written the same document in the meantime, it is returned as `existing`. Any other file at that path is
 * an error, and is never overwritten.
 */
export function newTarget(
  root: string,
  kind: DocumentFileKind,
  key: DocumentKey,
  title: string,
): WriteTarget {
  const { namespace, id } = key;
  makeDocumentFolder(root, kind, namespace);
  const name = [slug(title, SLUG_CHARS_MAX), id.replace(`${kind}-`, "")].filter(Boolean).join("-");
  const path = posix.join(DOCUMENT_FOLDERS[kind], namespace, `${name}.md`);
  if (!existsSync(join(root, path))) return { path };
  try {
    const existing = readDocumentFile(root, path);
    if (documentKey(identityOf(kind, path, existing)) === documentKey(key)) return { path, existing };
  } catch (error) {
    if (!(error instanceof InvalidDocument)) throw error;
  }
  throw new WaysignError("bad_input", {
    message: `${join(root, path)} is there already, and is not valid as ${id}.`,
    next: "Nothing changed. `waysign library list` says what is wrong with it.",
  });
}
