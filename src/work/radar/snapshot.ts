// A worktree as a commit, with its uncommitted and untracked work.
import { copyFileSync, existsSync, mkdtempSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../core/files/files.ts";
import type { GitCall, ScratchGit } from "../../core/git/scratch.ts";
import { plural } from "../../core/text/text.ts";
import { type Edit, editsIn, inWorktree } from "./edits.ts";
import { SNAPSHOT } from "./limits.ts";
import type { Worktree } from "./worktrees.ts";

export interface Snapshot {
  worktree: Worktree;
  commit: string;
  /** The commits that it stands on: HEAD, and in the middle of a merge the other side. */
  parents: string[];
  uncommitted: string[];
  warnings: string[];
}

const UNTRACKED = "??";
const NANOSECONDS = 1_000_000_000n;

export async function takeSnapshot(git: ScratchGit, worktree: Worktree): Promise<Snapshot> {
  const index = copyIndex(git, worktree);
  const call = inWorktree(worktree, index);
  const edits = await withoutFilterNoise(git, call, await editsIn(git, worktree, index));
  const merging = readIfPresent(join(worktree.gitDir, "MERGE_HEAD"))?.match(/^[0-9a-f]{40,}$/gm) ?? [];
  const snapshot = {
    worktree,
    parents: [worktree.head, ...merging],
    uncommitted: edits.map(({ path }) => path),
  };
  if (edits.length === 0 && merging.length === 0) return { ...snapshot, commit: worktree.head, warnings: [] };

  const { kept, warnings } = withinLimits(
    worktree,
    edits.filter(({ state }) => state[1] !== " "),
  );
  // Removals first: a file may have given way to a folder of the same name.
  const isRemoved = ({ state, stats }: Edit): boolean => !stats || state === " D";
  await updateIndex(git, call, ["--force-remove"], kept.filter(isRemoved));
  await updateIndex(
    git,
    call,
    ["--add", "--remove", "--replace"],
    kept.filter((edit) => !isRemoved(edit)),
  );
  const tree = await git.text(["write-tree"], call);
  const parents = snapshot.parents.flatMap((parent) => ["-p", parent]);
  return {
    ...snapshot,
    commit: await git.text(["commit-tree", tree, ...parents, "-m", "snapshot"]),
    warnings,
  };
}

/** With its time: only that tells git to look into a file that was edited in the second of its checkout. */
function copyIndex(git: ScratchGit, { gitDir }: Worktree): string {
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
  edits: readonly Edit[],
): Promise<void> {
  if (edits.length === 0) return;
  await git.text(["update-index", ...flags, "-z", "--stdin"], {
    ...call,
    input: edits.map(({ path }) => `${path}\0`).join(""),
  });
}

function withinLimits({ path }: Worktree, edits: readonly Edit[]): { kept: Edit[]; warnings: string[] } {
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

/** With its filter off, an untouched LFS file differs from its pointer. Its time tells that it is untouched. */
async function withoutFilterNoise(git: ScratchGit, call: GitCall, edits: Edit[]): Promise<Edit[]> {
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
