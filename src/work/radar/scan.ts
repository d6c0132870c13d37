// One pass of the radar: which files would really conflict in a merge.

import { messageOf } from "../../core/errors.ts";
import type { ScratchGit } from "../../core/git/scratch.ts";
import { loadConfig } from "../../core/settings/load.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { BaseBranch } from "./bases.ts";
import { Bases } from "./bases.ts";
import { type Commit, Comparer, commitOf } from "./compare.ts";
import type { Conflict, Side } from "./conflict.ts";
import { derivedFiles } from "./derived-files.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { listWorktrees } from "./worktrees.ts";

export interface Scan {
  conflicts: Conflict[];
  /** Worktrees that could not be read this time. */
  skipped: string[];
  /** Worktrees that have not changed, and so were compared only with those that have. */
  unchanged: string[];
  warnings: string[];
}

/** A worktree as it is compared. */
interface Subject extends Snapshot {
  base: BaseBranch | undefined;
}

interface Pass {
  git: ScratchGit;
  comparer: Comparer;
}

export async function scan(
  workspace: Workspace,
  git: ScratchGit,
  progress: Progress,
  unchanged: string[] = [],
): Promise<Scan> {
  const { subjects, ...trouble } = await readWorktrees(workspace, git, progress);
  const pass: Pass = { git, comparer: new Comparer(git) };
  const isChanged = ({ worktree }: Subject): boolean => !unchanged.includes(worktree.path);
  const checkoutOf = ({ base }: Subject): Subject | undefined =>
    subjects.find(({ worktree }) => worktree.branch === base?.name);

  const conflicts: Conflict[] = [];
  for (const [index, ours] of subjects.entries()) {
    progress(`Comparing worktrees: ${index} of ${subjects.length}`);
    const checkout = checkoutOf(ours);
    if (checkout !== ours && (isChanged(ours) || (checkout && isChanged(checkout))))
      conflicts.push(...(await againstBase(pass, ours, checkout)));
    for (const theirs of subjects.slice(index + 1)) {
      const isDone = theirs === checkout || checkoutOf(theirs) === ours;
      if (!isDone && (isChanged(ours) || isChanged(theirs)))
        conflicts.push(...(await between(pass, ours, theirs)));
    }
  }
  return { conflicts, unchanged, ...trouble };
}

async function readWorktrees(
  { caller, folders }: Workspace,
  git: ScratchGit,
  progress: Progress,
): Promise<Pick<Scan, "skipped" | "warnings"> & { subjects: Subject[] }> {
  const worktrees = await listWorktrees(git);
  const bases = await Bases.of(git, worktrees);
  const subjects: Subject[] = [];
  const [skipped, warnings]: [string[], string[]] = [[], []];
  for (const [index, worktree] of worktrees.entries()) {
    progress(`Reading worktrees: ${index} of ${worktrees.length}`);
    try {
      // Each worktree has its own copy of the project's settings. A mistake there is its agent's to hear of.
      const config = await loadConfig(caller.env, folders, worktree.path).catch(() => undefined);
      const named = config?.settings["conflicts.base"];
      const base = await bases.baseOf(worktree, named);
      if (!base) warnings.push(noBase(named));
      const snapshot = await takeSnapshot(git, worktree);
      subjects.push({ ...snapshot, base });
      warnings.push(...snapshot.warnings);
    } catch (error) {
      skipped.push(worktree.path);
      warnings.push(`${worktree.path} was left out: ${messageOf(error)}`);
    }
  }
  return { subjects, skipped, warnings: [...new Set(warnings)] };
}

function noBase(named: string | undefined): string {
  const cause = named ? `There is no branch ${named}` : "No base branch was found";
  return `${cause}, so only worktrees were compared. Name one in the setting conflicts.base.`;
}

const sideOf = ({ worktree }: Snapshot): Side => ({ worktree: worktree.path, branch: worktree.branch });

/** With the branch itself, and with the uncommitted work in its `checkout`. */
async function againstBase(pass: Pass, ours: Subject, checkout: Subject | undefined): Promise<Conflict[]> {
  if (!ours.base) return [];
  const base = commitOf(ours.base);
  const theirs: Side = checkout ? sideOf(checkout) : { worktree: null, branch: ours.base.name };
  const paths = await pass.comparer.conflicts(ours, base);
  const withBranch = await describe(
    pass,
    [ours],
    paths,
    { sides: [sideOf(ours), theirs], withBase: true },
    (path) => isInherited(pass, path, ours, base),
  );
  // A checkout conflicts wherever its branch does, and that is said once.
  const withCheckout = checkout ? await between(pass, ours, checkout) : [];
  return [...withBranch, ...withCheckout.filter(({ path }) => !paths.includes(path))];
}

async function between(pass: Pass, ours: Subject, theirs: Subject): Promise<Conflict[]> {
  const paths = await pass.comparer.conflicts(ours, theirs);
  const isMerged = async (path: string): Promise<boolean> =>
    (await isInherited(pass, path, ours, theirs)) || isInherited(pass, path, theirs, ours);
  return describe(
    pass,
    [ours, theirs],
    paths,
    { sides: [sideOf(ours), sideOf(theirs)], withBase: false },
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

/** Whether this side's part in the conflict came with its base, and is no work of its own. */
async function isInherited({ comparer }: Pass, path: string, side: Subject, other: Commit): Promise<boolean> {
  if (!side.base) return false;
  const own = await comparer.ownWork(side, side.base);
  // After a rename by the other side, its own work lies under a name that it has never touched.
  return own.size === 0 || (!own.has(path) && (await comparer.changedSince(side, other)).has(path));
}
