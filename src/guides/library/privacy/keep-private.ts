// What happens in the library's folder when a document becomes private, by a command or by hand: shared
// topics stop quoting it, and the next commit has neither the document nor those quotations. `readCatalogue`
// calls this.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { documentKey } from "../../../knowledge/library/library-index.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import { readPage, writePage } from "../documents/files.ts";
import { keepGitIgnores } from "../documents/git-ignore.ts";
import { isBlankTopic, removeStatements } from "../documents/topic.ts";
import type { Library } from "../library.ts";
import { keepOutOfGit } from "./git-index.ts";

/** Traces need none of this: git ignores their whole folder, and no topic quotes one. */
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

/**
 * Removes what a topic quotes of these cards. If nothing is left the file is deleted, because the topic's
 * name was derived from those cards too.
 */
function removeQuotations({ folder }: Library, path: string, ids: readonly string[]): void {
  const page = readPage(folder, path);
  removeStatements(page, ids);
  if (isBlankTopic(page)) rmSync(join(folder, path));
  else writePage(folder, path, page);
}
