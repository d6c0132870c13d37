// Lists private documents in `cards/.gitignore` and `topics/.gitignore`, because a team may share the
// library's folder as a git repository. Each .gitignore ignores itself too: its lines reveal titles, and
// differ from clone to clone.
import { appendFileSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite, writeOrExplain } from "../../../core/files/files.ts";
import { splitLines } from "../../../core/text/markdown.ts";
import type { Visibility } from "../../../knowledge/library/types.ts";
import { DOCUMENT_FOLDERS } from "../folder.ts";

/**
 * `*.tmp` covers the temporary file that is left behind when a process is killed while it writes a document.
 */
const HEADER_LINES = ["# waysign lists private pages here.", "/.gitignore", "*.tmp"];
/** The other two folders, of traces and staged exchanges, are ignored as a whole by `makeDocumentFolder`. */
const SHARED_FOLDERS: readonly string[] = [DOCUMENT_FOLDERS.card, DOCUMENT_FOLDERS.topic];

const folderOf = (path: string): string => path.slice(0, path.indexOf("/"));
const ignoreFileIn = (root: string, folder: string): string => join(root, folder, ".gitignore");
const textOf = (lines: readonly string[]): string => `${lines.join("\n")}\n`;
/**
 * False for a symbolic link. A cloned library may contain a link that leads anywhere, so it is replaced and
 * never followed.
 */
const isFile = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isFile() === true;

function patternOf(path: string): string {
  const inner = path.slice(folderOf(path).length);
  return inner.replace(/[\\*?[]/g, "\\$&").replace(/[\r\n]/g, "?");
}

/** Adds one document to its .gitignore. Call this before writing the document, so that git never sees it. */
export function ignoreInGit(root: string, path: string): void {
  if (!SHARED_FOLDERS.includes(folderOf(path))) return;
  const file = ignoreFileIn(root, folderOf(path));
  if (!isFile(file)) writeOrExplain(file, textOf(HEADER_LINES));
  try {
    appendFileSync(file, `\n${patternOf(path)}\n`);
  } catch (cause) {
    throw cannotWrite(file, cause);
  }
}

/**
 * Updates both .gitignore files after visibilities were edited by hand: private documents are added, and
 * shared ones are removed. A line for an unknown path stays, because that file may be invalid for now, or
 * about to be written.
 */
export function updateGitIgnores(
  root: string,
  entries: readonly { path: string; visibility: Visibility }[],
): void {
  for (const folder of SHARED_FOLDERS) {
    const patternsOf = (wanted: Visibility): string[] =>
      entries
        .filter(({ path, visibility }) => visibility === wanted && folderOf(path) === folder)
        .map(({ path }) => patternOf(path));
    const file = ignoreFileIn(root, folder);
    const before = isFile(file) ? readFileSync(file, "utf8") : "";
    const [privatePatterns, sharedPatterns] = [patternsOf("private"), new Set(patternsOf("team"))];
    const lines = splitLines(before).filter(Boolean);
    if (privatePatterns.length === 0 && !lines.includes("/.gitignore")) continue;
    const after = textOf([
      ...new Set([...HEADER_LINES, ...lines.filter((line) => !sharedPatterns.has(line)), ...privatePatterns]),
    ]);
    if (after !== before) writeOrExplain(file, after);
  }
}
