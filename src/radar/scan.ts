// One pass of the radar: which files would really conflict in a merge.

import { messageOf } from "../base/errors.ts";
import type { ScratchGit } from "../base/git/scratch.ts";
import type { Progress } from "../base/progress.ts";
import { type Commit, Comparer } from "./compare.ts";
import type { Conflict, Side } from "./conflict.ts";
import { derivedFiles } from "./derived-files.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { type DefaultBranch, defaultBranch, listWorktrees } from "./worktrees.ts";

export interface Scan {
  conflicts: Conflict[];
  /** Worktrees that could not be read this time. */
  skipped: string[];
  warnings: string[];
}

interface Pass {
  git: ScratchGit;
  comparer: Comparer;
  trunk: (DefaultBranch & Commit) | undefined;
}

const NO_DEFAULT_BRANCH =
  "No default branch was found, so only worktrees were compared. Name it in git's init.defaultBranch.";

export async function scan(git: ScratchGit, progress: Progress): Promise<Scan> {
  const { snapshots, ...trouble } = await takeSnapshots(git, progress);
  const branch = await defaultBranch(git);
  if (!branch && snapshots.length > 0) trouble.warnings.push(NO_DEFAULT_BRANCH);
  const pass: Pass = {
    git,
    comparer: new Comparer(git),
    trunk: branch && { ...branch, parents: [branch.commit] },
  };
  const checkout = snapshots.find(({ worktree }) => worktree.branch === branch?.name);
  const others = snapshots.filter((snapshot) => snapshot !== checkout);

  const conflicts: Conflict[] = [];
  for (const [index, ours] of others.entries()) {
    progress(`Comparing worktrees: ${index} of ${others.length}`);
    const withTrunk = await againstTrunk(pass, ours, checkout);
    // The default branch's checkout conflicts wherever the branch does, and that is said once.
    const withCheckout = checkout ? await between(pass, ours, checkout) : [];
    const said = new Set(withTrunk.map(({ path }) => path));
    conflicts.push(...withTrunk, ...withCheckout.filter(({ path }) => !said.has(path)));
    for (const theirs of others.slice(index + 1)) conflicts.push(...(await between(pass, ours, theirs)));
  }
  return { conflicts, ...trouble };
}

async function takeSnapshots(
  git: ScratchGit,
  progress: Progress,
): Promise<Omit<Scan, "conflicts"> & { snapshots: Snapshot[] }> {
  const worktrees = await listWorktrees(git);
  const snapshots: Snapshot[] = [];
  const [skipped, warnings]: [string[], string[]] = [[], []];
  for (const [index, worktree] of worktrees.entries()) {
    progress(`Reading worktrees: ${index} of ${worktrees.length}`);
    try {
      snapshots.push(await takeSnapshot(git, worktree));
    } catch (error) {
      skipped.push(worktree.path);
      warnings.push(`${worktree.path} was left out: ${messageOf(error)}`);
    }
  }
  return {
    snapshots,
    skipped,
    warnings: [...warnings, ...snapshots.flatMap((snapshot) => snapshot.warnings)],
  };
}

const sideOf = ({ worktree }: Snapshot): Side => ({ worktree: worktree.path, branch: worktree.branch });

async function againstTrunk(pass: Pass, ours: Snapshot, checkout: Snapshot | undefined): Promise<Conflict[]> {
  const { trunk, comparer } = pass;
  if (!trunk) return [];
  const theirs: Side = checkout ? sideOf(checkout) : { worktree: null, branch: trunk.name };
  const paths = await comparer.conflicts(ours, trunk);
  return describe(pass, [ours], paths, { sides: [sideOf(ours), theirs], withDefaultBranch: true }, (path) =>
    isInherited(pass, path, ours, trunk),
  );
}

async function between(pass: Pass, ours: Snapshot, theirs: Snapshot): Promise<Conflict[]> {
  const paths = await pass.comparer.conflicts(ours, theirs);
  const isMerged = async (path: string): Promise<boolean> =>
    (await isInherited(pass, path, ours, theirs)) || isInherited(pass, path, theirs, ours);
  return describe(
    pass,
    [ours, theirs],
    paths,
    { sides: [sideOf(ours), sideOf(theirs)], withDefaultBranch: false },
    isMerged,
  );
}

async function describe(
  { git }: Pass,
  snapshots: readonly [Snapshot, ...Snapshot[]],
  paths: readonly string[],
  pair: Omit<Conflict, "path" | "quiet">,
  isMerged: (path: string) => Promise<boolean>,
): Promise<Conflict[]> {
  if (paths.length === 0) return [];
  const derived = await derivedFiles(
    git,
    snapshots[0].worktree,
    paths,
    new Set(snapshots.flatMap(({ uncommitted }) => uncommitted)),
  );
  const conflicts: Conflict[] = [];
  for (const path of paths) {
    conflicts.push({ path, ...pair, quiet: derived.get(path) ?? ((await isMerged(path)) ? "merged" : null) });
  }
  return conflicts;
}

/** Whether this side's part in the conflict is already on the default branch, and no work of its own. */
async function isInherited(
  { comparer, trunk }: Pass,
  path: string,
  side: Snapshot,
  other: Commit,
): Promise<boolean> {
  if (!trunk) return false;
  const own = await comparer.ownWork(side, trunk);
  // After a rename by the other side, its own work lies under a name that it has never touched.
  return own.size === 0 || (!own.has(path) && (await comparer.changedSince(side, other)).has(path));
}
