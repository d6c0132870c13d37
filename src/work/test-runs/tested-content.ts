// Notes what a worktree held when its tests ran, and later tells whether it still holds the same. The content
// is HEAD together with the files that differ from it, so only those files are ever read.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathWithin } from "../../core/files/paths.ts";
import type { Repository } from "../../core/git/repository.ts";
import { changedAtMs, statSignature, statsOf } from "../../fixes/learning/live/file-state.ts";
import {
  askGit,
  committedSince,
  type GitStatus,
  indexBytes,
  statusOf,
} from "../../fixes/learning/live/worktree-git.ts";
import { HASHED, INDEX_BYTES_MAX } from "./limits.ts";

/** Stored as JSON, so the keys must not be renamed. */
export interface TestedContent {
  /** Absent before the first commit. */
  head?: string;
  /** A hash of the files that differed from `head`. Absent if the worktree was too large to list them. */
  hash?: string;
}

export interface Checkout {
  repository: Repository;
  /** The folder of task files. It is left out, because `done` writes there after the tests have run. */
  tasksFolder: string;
}

export interface WorktreeState {
  head: string | undefined;
  uncommitted: Iterable<string>;
}

/** Returns `git status`, unless the worktree is so large that a waiting agent should be spared it. */
export function statusIfQuick(repository: Repository): GitStatus | undefined {
  return indexBytes(repository) > INDEX_BYTES_MAX ? undefined : statusOf(repository);
}

export function contentNow(checkout: Checkout, status: GitStatus | undefined): TestedContent {
  if (status)
    return { head: status.head, hash: hashOf(checkout, withoutTaskFiles(checkout, status.paths.keys())) };
  return { head: askGit(checkout.repository, ["rev-parse", "--verify", "HEAD"])?.toString().trim() };
}

/**
 * Whether HEAD has moved, or a tracked file was written, since `sinceMs`. Untracked files do not count, since
 * tests leave reports and logs behind.
 */
export function isTouchedSince(checkout: Checkout, status: GitStatus | undefined, sinceMs: number): boolean {
  const tracked = [...(status?.paths ?? [])].flatMap(([path, isUntracked]) => (isUntracked ? [] : path));
  const reflog = statSync(join(checkout.repository.gitDir, "logs/HEAD"), { throwIfNoEntry: false });
  const hasMoved = Math.floor(reflog?.mtimeMs ?? 0) > sinceMs;
  return hasMoved || isAnyNewer(checkout, withoutTaskFiles(checkout, tracked), sinceMs);
}

/**
 * Whether the worktree holds what was tested at `testedAtMs`, or null if that cannot be known. A commit only
 * turns uncommitted files into committed ones, so the files that differ from the tested HEAD stay the same.
 */
export function stillHolds(
  checkout: Checkout,
  tested: TestedContent,
  testedAtMs: number,
  now: WorktreeState,
): boolean | null {
  const committed = now.head === tested.head ? [] : committedSince(checkout.repository, tested.head);
  if (!committed) return null;
  const differing = withoutTaskFiles(checkout, [...committed, ...now.uncommitted]);
  if (tested.hash) return hashOf(checkout, differing) === tested.hash;
  // Without a hash a later edit still shows, but uncommitted work that was thrown away leaves no trace.
  return isAnyNewer(checkout, differing, testedAtMs) ? false : null;
}

function withoutTaskFiles({ tasksFolder }: Checkout, paths: Iterable<string>): string[] {
  return [...new Set(paths)].filter((path) => pathWithin(tasksFolder, path) === undefined);
}

function isAnyNewer({ repository }: Checkout, paths: readonly string[], sinceMs: number): boolean {
  return paths.some((path) => Math.floor(changedAtMs(join(repository.worktree, path))) > sinceMs);
}

/**
 * Hashing the bytes keeps a run current when a stash or a commit hook has only written the same files again.
 */
function hashOf(checkout: Checkout, paths: readonly string[]): string {
  const hash = createHash("sha256");
  for (const [index, path] of paths.toSorted().entries()) {
    const stats = statsOf(checkout, path);
    const isHashed = stats?.isFile() && stats.size <= HASHED.fileBytes && index < HASHED.files;
    const bytes = isHashed && bytesOf(join(checkout.repository.worktree, path));
    hash.update(`${path}\0${stats?.mode}\0${stats?.size}\0`).update(bytes || statSignature(stats));
  }
  return hash.digest("hex");
}

function bytesOf(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    // It is not readable, or was removed a moment ago. Its size and time then stand for it.
    return undefined;
  }
}
