// What happens in the library's folder when a document becomes private, by a command or by hand: shared
// topics stop quoting it, and the next commit has neither the document nor those quotations. `readCatalogue`
// calls this.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { documentKey } from "../../../knowledge/library/types.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { readDocumentFile, writeDocumentFile } from "../documents/files.ts";
import { updateGitIgnores } from "../documents/git-ignore.ts";
import { isBlankTopic, removeStatements } from "../documents/topic.ts";
import type { Library } from "../library.ts";
import { keepOutOfGit } from "./git-index.ts";

/** Traces need none of this: git ignores their whole folder, and no topic quotes one. */
export const isPrivateCardOrTopic = ({ kind, visibility }: CatalogueEntry): boolean =>
  visibility === "private" && kind !== "trace";

export function keepPrivate(library: Library, entries: readonly CatalogueEntry[]): void {
  const privateEntries = entries.filter(isPrivateCardOrTopic);
  if (privateEntries.length === 0) return;
  updateGitIgnores(library.folder, entries);
  const keys = new Set(privateEntries.map(documentKey));
  const quoting = entries
    .filter(({ visibility }) => visibility === "team")
    .map(({ path, namespace, quotes = [] }) => ({
      path,
      ids: quotes.filter((id) => keys.has(documentKey({ namespace, id }))),
    }))
    .filter(({ ids }) => ids.length > 0);
  for (const { path, ids } of quoting) removeQuotations(library, path, ids);
  keepOutOfGit(library, privateEntries);
}

/**
 * Removes what a topic quotes of these cards. If nothing is left the file is deleted, because the topic's
 * name was derived from those cards too.
 */
function removeQuotations({ folder }: Library, path: string, ids: readonly string[]): void {
  const document = readDocumentFile(folder, path);
  removeStatements(document, ids);
  if (isBlankTopic(document)) rmSync(join(folder, path));
  else writeDocumentFile(folder, path, document);
}
