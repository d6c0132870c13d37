// Keeps private pages out of git, since a team may share the library's folder as a repository.
// Each kind's list ignores itself too: its lines show titles, and differ from clone to clone.
import { appendFileSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite, writeOrExplain } from "../../../core/files/files.ts";
import { splitLines } from "../../../core/text/markdown.ts";
import type { Visibility } from "../../../knowledge/library/library-index.ts";
import { PAGE_FOLDERS } from "../folder.ts";

/** The last is for the draft that a killed writer leaves. */
const HEAD = ["# waysign lists private pages here.", "/.gitignore", "*.tmp"];
/** Conversations are ignored as a whole. */
const SHARED_FOLDERS: readonly string[] = [PAGE_FOLDERS.card, PAGE_FOLDERS.topic];

const folderOf = (path: string): string => path.slice(0, path.indexOf("/"));
const listIn = (library: string, folder: string): string => join(library, folder, ".gitignore");
const textOf = (lines: readonly string[]): string => `${lines.join("\n")}\n`;
/** A link may come with a clone and lead anywhere, so it is replaced and never followed. */
const isFile = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isFile() === true;

function patternOf(path: string): string {
  const inner = path.slice(folderOf(path).length);
  return inner.replace(/[\\*?[]/g, "\\$&").replace(/[\r\n]/g, "?");
}

/** Before the page is written, so that git never sees it. */
export function ignoreInGit(library: string, path: string): void {
  if (!SHARED_FOLDERS.includes(folderOf(path))) return;
  const file = listIn(library, folderOf(path));
  if (!isFile(file)) writeOrExplain(file, textOf(HEAD));
  try {
    appendFileSync(file, `\n${patternOf(path)}\n`);
  } catch (cause) {
    throw cannotWrite(file, cause);
  }
}

/** Follows edits by hand. A line for any other path stays: its page may be broken, or on its way. */
export function keepGitIgnores(
  library: string,
  pages: readonly { path: string; visibility: Visibility }[],
): void {
  for (const folder of SHARED_FOLDERS) {
    const patternsOf = (wanted: Visibility): string[] =>
      pages
        .filter(({ path, visibility }) => visibility === wanted && folderOf(path) === folder)
        .map(({ path }) => patternOf(path));
    const file = listIn(library, folder);
    const before = isFile(file) ? readFileSync(file, "utf8") : "";
    const [hidden, shared] = [patternsOf("private"), new Set(patternsOf("team"))];
    const lines = splitLines(before).filter(Boolean);
    if (hidden.length === 0 && !lines.includes("/.gitignore")) continue;
    const after = textOf([...new Set([...HEAD, ...lines.filter((line) => !shared.has(line)), ...hidden])]);
    if (after !== before) writeOrExplain(file, after);
  }
}
