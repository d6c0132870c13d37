// Finds a folder's repository by reading `.git`. Starting git for that would add a third to a hook's time.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readIfPresent } from "../files/files.ts";
import { type Env, pathWithin, realPath } from "../files/paths.ts";
import { type GitResult, git, withoutGitLocation } from "./git.ts";

export interface Repository {
  /** The top of the caller's worktree. In a bare repository, the repository itself. */
  worktree: string;
  /** This worktree's own git directory, which holds its HEAD and index. */
  gitDir: string;
  /** The git directory that all worktrees share, which holds the board. */
  commonDir: string;
  env: Env;
}

/** With the reftable format, the HEAD file is only a placeholder. */
const REFTABLE_BRANCH = ".invalid";

export function findRepository(cwd: string, env: Env): Repository | undefined {
  const start = realPath(cwd);
  if (env.GIT_DIR) {
    return repositoryAt(realPath(resolve(start, env.GIT_WORK_TREE ?? ".")), resolve(start, env.GIT_DIR), env);
  }
  const ceilings = env.GIT_CEILING_DIRECTORIES?.split(process.platform === "win32" ? ";" : ":") ?? [];
  for (let folder = start; ; folder = dirname(folder)) {
    const gitDir = gitDirOf(folder);
    const found = gitDir && repositoryAt(folder, gitDir, env);
    if (found) return found;
    const parent = dirname(folder);
    if (parent === folder || ceilings.some((ceiling) => ceiling && realPath(ceiling) === parent))
      return undefined;
  }
}

/**
 * For a process that outlives the worktree in which it began: that worktree while it lasts, and then a folder that
 * leads to the main one. Undefined once the whole repository is gone.
 */
export function survivingFolder(worktree: string | null, commonDir: string, env: Env): string | undefined {
  return [worktree ?? commonDir, commonDir].find(
    (folder) => existsSync(folder) && findRepository(folder, env)?.commonDir === commonDir,
  );
}

function gitDirOf(folder: string): string | undefined {
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return isBareRepository(folder) ? folder : undefined;
  if (statSync(dotGit).isDirectory()) return dotGit;
  const target = /^gitdir: (.+)/.exec(readIfPresent(dotGit) ?? "")?.[1];
  return target && resolve(folder, target.trim());
}

/**
 * A `.git` folder looks like a bare repository. It does not count, so that the search goes on to its
 * worktree.
 */
function isBareRepository(folder: string): boolean {
  return (
    !/[\\/]\.git$/.test(folder) && ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name)))
  );
}

function repositoryAt(worktree: string, gitDir: string, env: Env): Repository | undefined {
  if (!existsSync(join(gitDir, "HEAD"))) return undefined;
  const [own, link] = [realPath(gitDir), join(gitDir, "commondir")];
  const shared = existsSync(link) ? readIfPresent(link)?.trim() : undefined;
  return { worktree, gitDir: own, commonDir: shared ? realPath(resolve(gitDir, shared)) : own, env };
}

/**
 * A path relative to the top of its worktree, which may be any worktree of this repository. Undefined for a
 * path outside them.
 */
export function relativeToWorktree(own: Repository, path: string): string | undefined {
  const around = findRepository(path, {});
  return pathWithin(around?.commonDir === own.commonDir ? around.worktree : own.worktree, realPath(path));
}

export const hasLinkedWorktrees = ({ commonDir }: Repository): boolean =>
  existsSync(join(commonDir, "worktrees"));

export function gitIn(
  { worktree, gitDir, env }: Repository,
  args: readonly string[],
  input?: string,
): GitResult {
  return git(["--git-dir", gitDir, ...args], { cwd: worktree, env: withoutGitLocation(env), input });
}

/** The branch that is checked out, or null when HEAD is detached. */
export function currentBranch(repository: Repository): string | null {
  const head = readIfPresent(join(repository.gitDir, "HEAD")) ?? "";
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1]?.trim() ?? null;
  if (branch !== REFTABLE_BRANCH) return branch;
  return gitIn(repository, ["symbolic-ref", "--quiet", "--short", "HEAD"]).stdout.trim() || null;
}
