// Records the repositories in which `init`, `on` or `off` was run, or a project's hooks have started a
// session, so that `uninstall` and `status --everywhere` can find them all.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJsonFile, writeOrExplain } from "../files/files.ts";
import type { Env, Folders } from "../files/paths.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { derivedId } from "../hash.ts";
import type { Workspace } from "./workspace.ts";

const FORMAT = 1;

const recordsFolder = (folders: Folders): string => join(folders.data, "repositories");

/** Each repository has its own file, so that concurrent calls cannot overwrite each other's record. */
export function rememberRepository({ folders, repository }: Workspace): void {
  if (!repository) return;
  const { worktree, commonDir } = repository;
  const record = join(recordsFolder(folders), `${derivedId(16, commonDir)}.json`);
  try {
    writeOrExplain(record, `${JSON.stringify({ version: FORMAT, worktree, commonDir })}\n`);
  } catch {
    // The data folder may be read-only, as in an agent's sandbox. The user can still name this repository to
    // `uninstall`.
  }
}

/** The recorded repositories that still exist. */
export function knownRepositories(folders: Folders, env: Env): Repository[] {
  const folder = recordsFolder(folders);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const { worktree, commonDir } = readJsonFile<Record<string, unknown> | null>(join(folder, name)) ?? {};
    if (typeof worktree !== "string" || typeof commonDir !== "string") return [];
    // The recorded worktree may have been removed since, so the repository is also looked for by its git
    // folder.
    const found = [dirname(commonDir), worktree, commonDir]
      .filter(existsSync)
      .map((path) => findRepository(path, env));
    return found.find((repository) => repository?.commonDir === commonDir) ?? [];
  });
}
