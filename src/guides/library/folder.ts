// Where a library's files are. This is on the hook's path.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite } from "../../core/files/files.ts";
import { realPath, userPath } from "../../core/files/paths.ts";
import { derivedId } from "../../core/hash.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

export const LIBRARY_FORMAT = 1;

/** Each kind of page has its folder, and in it one per namespace. */
export const PAGE_FOLDERS = { card: "cards", topic: "topics", trace: "traces", staged: "staged" } as const;

export type PageKind = keyof typeof PAGE_FOLDERS;

const ID_DIGITS = 10;
const PAGE_ID = new RegExp(`^(card|topic|trace)-[\\da-f]{${ID_DIGITS}}$`, "i");

export const pageId = (kind: PageKind, ...parts: string[]): string =>
  `${kind}-${derivedId(ID_DIGITS, ...parts)}`;

export const isPageId = (text: string): boolean => PAGE_ID.test(text);

/** Stands for a knowledge base's address in a file or its name. */
export const baseKey = (address: string): string => derivedId(16, address);

export function libraryFolder({ config, caller, folders }: Workspace): string {
  const setting = config.settings["library.folder"];
  return setting ? userPath(setting, caller.env, caller.cwd) : realPath(join(folders.data, "library"));
}

/** Conversations stay on their machine, even where the library is a git repository. */
export function makePageFolder(library: string, kind: PageKind, namespace: string): void {
  const folder = join(library, PAGE_FOLDERS[kind]);
  const ignores = join(folder, ".gitignore");
  try {
    mkdirSync(join(folder, namespace), { recursive: true, mode: 0o700 });
    if ((kind === "trace" || kind === "staged") && !existsSync(ignores)) writeFileSync(ignores, "*\n");
  } catch (cause) {
    throw cannotWrite(folder, cause);
  }
}
