// The repositories in which `init`, `on` or `off` was run, so that `uninstall` finds them from anywhere.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJsonFile, writeOrExplain } from "../../core/files/files.ts";
import type { Env, Folders } from "../../core/files/paths.ts";
import { findRepository, type Repository } from "../../core/git/repository.ts";
import { derivedId } from "../../core/hash.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

const FORMAT = 1;

const notesFolder = (folders: Folders): string => join(folders.data, "repositories");

/** A file each, so that calls at the same time lose none. */
export function rememberRepository({ folders, repository }: Workspace): void {
  if (!repository) return;
  const { worktree, commonDir } = repository;
  const note = join(notesFolder(folders), `${derivedId(16, commonDir)}.json`);
  try {
    writeOrExplain(note, `${JSON.stringify({ version: FORMAT, worktree, commonDir })}\n`);
  } catch {
    // As in a sandbox. `uninstall` can still be given its path.
  }
}

/** Those that are still there. */
export function knownRepositories(folders: Folders, env: Env): Repository[] {
  const folder = notesFolder(folders);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const { worktree, commonDir } = readJsonFile<Record<string, unknown> | null>(join(folder, name)) ?? {};
    if (typeof worktree !== "string" || typeof commonDir !== "string") return [];
    // A linked worktree is soon removed, and its repository stays.
    const found = [dirname(commonDir), worktree, commonDir]
      .filter(existsSync)
      .map((path) => findRepository(path, env));
    return found.find((repository) => repository?.commonDir === commonDir) ?? [];
  });
}
