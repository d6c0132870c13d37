// Lists and deletes the data that waysign keeps on a machine. WAYSIGN_HOME may name a folder that holds other
// things too, so only the names listed here are ever deleted.
import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WaysignError } from "../../core/errors.ts";
import { cannotWrite } from "../../core/files/files.ts";
import { type Env, type Folders, homeFolder, pathWithin, realPath } from "../../core/files/paths.ts";
import { isEmptyFolder } from "../../core/workspace/user-files.ts";

export interface StoredData {
  path: string;
  what: string;
}

const WORKING_FILES = "working files";

const KNOWN_DATA: readonly [folder: keyof Folders, name: RegExp, what: string][] = [
  ["config", /^config\.yaml$/, "your settings"],
  ["config", /^secrets\.env$/, "your tokens and passwords"],
  ["data", /^database$/, "the knowledge base: all failures and fixes"],
  ["data", /^database(\.new|-damaged-\w+)$/, "a database that was set aside"],
  ["data", /^library$/, "your library"],
  ["data", /^pitfalls$/, "your personal pitfalls"],
  ["data", /^board$/, "your personal board"],
  [
    "data",
    /^(daemon|bytecode|library-index|repositories|sessions|(found-empty|parsed-settings)\.json|joining-[\w-]+)$/,
    WORKING_FILES,
  ],
  ["state", /^daemon-[0-9a-f]{8}$/, WORKING_FILES],
  ["state", /^waysign\.log(\.1)?$/, "the log"],
];

export function storedIn(folders: Folders): StoredData[] {
  return KNOWN_DATA.flatMap(([folder, pattern, what]) =>
    namesIn(folders[folder])
      .filter((name) => pattern.test(name))
      .map((name) => ({ path: join(folders[folder], name), what })),
  );
}

/** The entries of waysign's folders that neither are nor contain one of the paths in `ours`. */
export function unknownFilesIn(folders: Folders, ours: readonly string[]): string[] {
  const paths = distinct(folders).flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  return paths.filter((path) => !ours.some((own) => pathWithin(path, own) !== undefined));
}

/**
 * Throws if one of waysign's folders contains the home folder or is a checkout. A `library` or `config.yaml`
 * there may well not be waysign's.
 */
export function checkOwnFolders(folders: Folders, env: Env): void {
  const home = realPath(homeFolder(env));
  const shared = distinct(folders).find(
    (folder) => pathWithin(realPath(folder), home) !== undefined || existsSync(join(folder, ".git")),
  );
  if (!shared) return;
  throw new WaysignError("bad_config", {
    message: `${shared} holds your home or a repository, so waysign cannot tell its own files there from yours.`,
    next: "Nothing changed. Leave out --delete-data, and delete by hand what is listed as kept.",
  });
}

/** For a symbolic link, only the link is deleted, not its target. */
export function deleteStored(stored: readonly StoredData[], folders: Folders): void {
  for (const { path } of stored) {
    try {
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    } catch (cause) {
      throw cannotWrite(path, cause);
    }
  }
  for (const folder of distinct(folders).filter(isEmptyFolder)) rmdirSync(folder);
}

const distinct = ({ config, data, state }: Folders): string[] => [...new Set([config, data, state])];
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);
