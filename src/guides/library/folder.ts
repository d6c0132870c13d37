// The layout of a library's folder, and the ids of its documents. A document is one Markdown file in that
// folder: a card (made from a source), a topic (which quotes cards), a trace (a captured conversation) or a
// staged exchange. Hooks load this file, so it must import nothing heavy.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite } from "../../core/files/files.ts";
import { realPath, userPath } from "../../core/files/paths.ts";
import { derivedId } from "../../core/hash.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

export const LIBRARY_FORMAT = 1;

/** Each kind of document has its own folder, with a subfolder per namespace: `cards/default/`. */
export const DOCUMENT_FOLDERS = {
  card: "cards",
  topic: "topics",
  trace: "traces",
  staged: "staged",
} as const;

export type DocumentFileKind = keyof typeof DOCUMENT_FOLDERS;

const ID_DIGITS = 10;
const DOCUMENT_ID = new RegExp(`^(card|topic|trace)-[\\da-f]{${ID_DIGITS}}$`, "i");

/** An id such as `card-3fa94c01be`. The same `parts` give the same id on every machine. */
export const deriveDocumentId = (kind: DocumentFileKind, ...parts: string[]): string =>
  `${kind}-${derivedId(ID_DIGITS, ...parts)}`;

export const isDocumentId = (text: string): boolean => DOCUMENT_ID.test(text);

/** A hash of a knowledge base's address, for use in file names and front matter. */
export const knowledgeBaseKey = (address: string): string => derivedId(16, address);

export function libraryFolder({ config, caller, folders }: Workspace): string {
  const setting = config.settings["library.folder"];
  return setting ? userPath(setting, caller.env, caller.cwd) : realPath(join(folders.data, "library"));
}

/**
 * Creates the folder for one kind and namespace. The folders of traces and staged exchanges get a .gitignore
 * that ignores everything, so that conversations stay on this machine even if the library is a git
 * repository.
 */
export function makeDocumentFolder(root: string, kind: DocumentFileKind, namespace: string): void {
  const folder = join(root, DOCUMENT_FOLDERS[kind]);
  const ignores = join(folder, ".gitignore");
  try {
    mkdirSync(join(folder, namespace), { recursive: true, mode: 0o700 });
    if ((kind === "trace" || kind === "staged") && !existsSync(ignores)) writeFileSync(ignores, "*\n");
  } catch (cause) {
    throw cannotWrite(folder, cause);
  }
}
