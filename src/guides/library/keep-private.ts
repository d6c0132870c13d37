// What follows in the folder when a page becomes private, by a command or by hand: shared topics stop quoting
// it, and the next commit has neither the page nor those quotations.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { documentKey } from "../../knowledge/library/library-index.ts";
import type { Listed } from "./catalogue.ts";
import type { Library } from "./library.ts";
import { readPage, writePage } from "./pages/files.ts";
import { keepGitIgnores } from "./pages/git-ignore.ts";
import { keepOutOfGit } from "./pages/git-index.ts";
import { isBlankTopic, removeStatements } from "./topics/page.ts";

/** Conversations are ignored as a whole, and no topic quotes one. */
export const isPrivateCardOrTopic = ({ kind, visibility }: Listed): boolean =>
  visibility === "private" && kind !== "trace";

export function keepPrivate(library: Library, pages: readonly Listed[]): void {
  const hidden = pages.filter(isPrivateCardOrTopic);
  if (hidden.length === 0) return;
  keepGitIgnores(library.folder, pages);
  const keys = new Set(hidden.map(documentKey));
  const quoting = pages
    .filter(({ visibility }) => visibility === "team")
    .map(({ path, namespace, quotes = [] }) => ({
      path,
      ids: quotes.filter((id) => keys.has(documentKey({ namespace, id }))),
    }))
    .filter(({ ids }) => ids.length > 0);
  for (const { path, ids } of quoting) removeQuotations(library, path, ids);
  keepOutOfGit(library, hidden);
}

/** A topic that is left with nothing goes, since its name was made of those cards too. */
function removeQuotations({ folder }: Library, path: string, ids: readonly string[]): void {
  const page = readPage(folder, path);
  removeStatements(page, ids);
  if (isBlankTopic(page)) rmSync(join(folder, path));
  else writePage(folder, path, page);
}
