// Turns a worktree, with its uncommitted and untracked files, into a commit that git can merge. The commit
// and the index used to build it are in a scratch folder, so the repository is not changed.
import { copyFileSync, existsSync, mkdtempSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../../core/files/files.ts";
import type { GitCall, ScratchGit } from "../../../core/git/scratch.ts";
import { plural } from "../../../core/text/text.ts";
import { SNAPSHOT } from "../limits.ts";
import { editsIn, inWorktree, type UncommittedEdit } from "./edits.ts";
import type { ListedWorktree } from "./worktrees.ts";

export interface WorktreeSnapshot {
  worktree: ListedWorktree;
  commit: string;
  /** HEAD, and during a merge also the commits that are being merged. */
  parents: string[];
  uncommitted: string[];
  warnings: string[];
}

/** A snapshot before it is a commit. It has no tree if HEAD is all there is. */
export type SnapshotDraft = Omit<WorktreeSnapshot, "commit"> & { tree?: string };

const UNTRACKED = "??";
const NANOSECONDS = 1_000_000_000n;

export async function draftSnapshot(git: ScratchGit, worktree: ListedWorktree): Promise<SnapshotDraft> {
  const index = copyIndex(git, worktree);
  const call = inWorktree(worktree, index);
  const edits = await withoutFilterNoise(git, call, await editsIn(git, worktree, index));
  const merging = readIfPresent(join(worktree.gitDir, "MERGE_HEAD"))?.match(/^[0-9a-f]{40,}$/gm) ?? [];
  const snapshot = {
    worktree,
    parents: [worktree.head, ...merging],
    uncommitted: edits.map(({ path }) => path),
  };
  if (edits.length === 0 && merging.length === 0) return { ...snapshot, warnings: [] };

  const { kept, warnings } = withinLimits(
    worktree,
    edits.filter(({ state }) => state[1] !== " "),
  );
  // Removals come first, because a file may have been replaced by a folder of the same name.
  const isRemoved = ({ state, stats }: UncommittedEdit): boolean => !stats || state === " D";
  await updateIndex(git, call, ["--force-remove"], kept.filter(isRemoved));
  await updateIndex(
    git,
    call,
    ["--add", "--remove", "--replace"],
    kept.filter((edit) => !isRemoved(edit)),
  );
  return { ...snapshot, tree: await git.text(["write-tree"], call), warnings };
}

export async function commitSnapshots<Draft extends SnapshotDraft>(
  git: ScratchGit,
  drafts: readonly Draft[],
): Promise<(Draft & WorktreeSnapshot)[]> {
  const changed = drafts.filter((draft): draft is Draft & { tree: string } => draft.tree !== undefined);
  const ids = await git.commitTrees(changed);
  const commits = new Map<Draft, string | undefined>(changed.map((draft, index) => [draft, ids[index]]));
  return drafts.map((draft) => ({ ...draft, commit: commits.get(draft) ?? draft.worktree.head }));
}

/**
 * Copies the worktree's index and keeps its modification time. Git rereads a file that is as new as the
 * index, which is the only way it notices an edit of the same size made in the second of the checkout.
 */
function copyIndex(git: ScratchGit, { gitDir }: ListedWorktree): string {
  const [original, copy] = [join(gitDir, "index"), join(mkdtempSync(join(git.folder, "index-")), "index")];
  if (!existsSync(original)) return copy;
  const { atime, mtimeMs } = statSync(original);
  copyFileSync(original, copy);
  utimesSync(copy, atime, Math.floor(mtimeMs / 1000));
  return copy;
}

async function updateIndex(
  git: ScratchGit,
  call: GitCall,
  flags: string[],
  edits: readonly UncommittedEdit[],
): Promise<void> {
  if (edits.length === 0) return;
  await git.text(["update-index", ...flags, "-z", "--stdin"], {
    ...call,
    input: edits.map(({ path }) => `${path}\0`).join(""),
  });
}

function withinLimits(
  { path }: ListedWorktree,
  edits: readonly UncommittedEdit[],
): { kept: UncommittedEdit[]; warnings: string[] } {
  const untracked = edits.filter(({ state }) => state === UNTRACKED).length;
  const hasTooMany = untracked > SNAPSHOT.untrackedFiles;
  const counted = edits.filter(({ state }) => !hasTooMany || state !== UNTRACKED);
  const kept = counted.filter(({ stats }) => (stats?.size ?? 0n) <= SNAPSHOT.fileBytes);
  const large = counted.length - kept.length;
  const warnings = [
    hasTooMany && `${path}: its ${untracked} untracked files were left out. Add build output to .gitignore.`,
    large > 0 &&
      `${path}: ${plural(large, "changed file")} over ${SNAPSHOT.fileBytes / 2 ** 20} MiB left out.`,
  ];
  return { kept, warnings: warnings.filter((warning) => warning !== false) };
}

/**
 * Drops files that only look modified because filters are off: an untouched LFS file then differs from its
 * pointer. Such a file still has the modification time that the index recorded.
 */
async function withoutFilterNoise(
  git: ScratchGit,
  call: GitCall,
  edits: UncommittedEdit[],
): Promise<UncommittedEdit[]> {
  if (!git.hasFilters || !edits.some(({ state }) => state === " M")) return edits;
  const listing = await git.text(["ls-files", "-z", "--debug", "--", ":(attr:!filter,exclude)"], call);
  const entries = listing.matchAll(/([^\0]+)\0 {2}ctime: .*\n {2}mtime: (\d+):(\d+)\n(?: {2}.*\n?){3}/g);
  const checkedOutAt = new Map(
    [...entries].map(([, path, seconds = 0, fraction = 0]) => [
      path,
      BigInt(seconds) * NANOSECONDS + BigInt(fraction),
    ]),
  );
  return edits.filter(
    ({ path, state, stats }) => state !== " M" || checkedOutAt.get(path) !== stats?.mtimeNs,
  );
}
