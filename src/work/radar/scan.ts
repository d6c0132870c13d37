// One scan of the conflict radar. It snapshots every worktree, then trial-merges each with its base branch
// and with the other worktrees, to find the files that would really conflict.

import { messageOf } from "../../core/errors.ts";
import type { ScratchGit } from "../../core/git/scratch.ts";
import { loadConfig } from "../../core/settings/load.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Conflict, ConflictSide } from "./conflict.ts";
import { type BaseBranch, BaseFinder } from "./git/bases.ts";
import { Comparer, commitOf, type MergeInput } from "./git/compare.ts";
import { derivedFiles } from "./git/derived-files.ts";
import { takeSnapshot, type WorktreeSnapshot } from "./git/snapshot.ts";
import { listWorktrees } from "./git/worktrees.ts";

export interface ScanResult {
  conflicts: Conflict[];
  /** Worktrees that could not be read this time. */
  skipped: string[];
  /** Worktrees that have not changed, and so were compared only with those that have. */
  unchanged: string[];
  warnings: string[];
}

/** A worktree's snapshot together with its base branch. */
interface ScannedWorktree extends WorktreeSnapshot {
  base: BaseBranch | undefined;
}

interface ScanTools {
  git: ScratchGit;
  comparer: Comparer;
}

export async function scan(
  workspace: Workspace,
  git: ScratchGit,
  progress: Progress,
  unchanged: string[] = [],
): Promise<ScanResult> {
  const { subjects, ...omissions } = await readWorktrees(workspace, git, progress);
  const tools: ScanTools = { git, comparer: new Comparer(git) };
  const isChanged = ({ worktree }: ScannedWorktree): boolean => !unchanged.includes(worktree.path);
  const checkoutOf = ({ base }: ScannedWorktree): ScannedWorktree | undefined =>
    subjects.find(({ worktree }) => worktree.branch === base?.name);

  const conflicts: Conflict[] = [];
  for (const [index, ours] of subjects.entries()) {
    progress(`Comparing worktrees: ${index} of ${subjects.length}`);
    const checkout = checkoutOf(ours);
    if (checkout !== ours && (isChanged(ours) || (checkout && isChanged(checkout))))
      conflicts.push(...(await conflictsWithBase(tools, ours, checkout)));
    for (const theirs of subjects.slice(index + 1)) {
      const isDone = theirs === checkout || checkoutOf(theirs) === ours;
      if (!isDone && (isChanged(ours) || isChanged(theirs)))
        conflicts.push(...(await conflictsBetween(tools, ours, theirs)));
    }
  }
  return { conflicts, unchanged, ...omissions };
}

async function readWorktrees(
  { caller, folders }: Workspace,
  git: ScratchGit,
  progress: Progress,
): Promise<Pick<ScanResult, "skipped" | "warnings"> & { subjects: ScannedWorktree[] }> {
  const worktrees = await listWorktrees(git);
  const bases = await BaseFinder.of(git, worktrees);
  const subjects: ScannedWorktree[] = [];
  const [skipped, warnings]: [string[], string[]] = [[], []];
  for (const [index, worktree] of worktrees.entries()) {
    progress(`Reading worktrees: ${index} of ${worktrees.length}`);
    try {
      // Each worktree has its own copy of the project's settings. An error in one is ignored here, since the
      // commands that run in that worktree report it.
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

const sideOf = ({ worktree }: WorktreeSnapshot): ConflictSide => ({
  worktree: worktree.path,
  branch: worktree.branch,
});

/**
 * Returns the conflicts with the base branch, and with uncommitted work in the worktree that has it checked
 * out.
 */
async function conflictsWithBase(
  tools: ScanTools,
  ours: ScannedWorktree,
  checkout: ScannedWorktree | undefined,
): Promise<Conflict[]> {
  if (!ours.base) return [];
  const base = commitOf(ours.base);
  const theirs: ConflictSide = checkout ? sideOf(checkout) : { worktree: null, branch: ours.base.name };
  const paths = await tools.comparer.conflicts(ours, base);
  const withBranch = await toConflicts(
    tools,
    [ours],
    paths,
    { sides: [sideOf(ours), theirs], withBase: true },
    (path) => isInherited(tools, path, ours, base),
  );
  // The checkout conflicts wherever its branch does, so those paths are not listed a second time.
  const withCheckout = checkout ? await conflictsBetween(tools, ours, checkout) : [];
  return [...withBranch, ...withCheckout.filter(({ path }) => !paths.includes(path))];
}

async function conflictsBetween(
  tools: ScanTools,
  ours: ScannedWorktree,
  theirs: ScannedWorktree,
): Promise<Conflict[]> {
  const paths = await tools.comparer.conflicts(ours, theirs);
  const isMerged = async (path: string): Promise<boolean> =>
    (await isInherited(tools, path, ours, theirs)) || isInherited(tools, path, theirs, ours);
  return toConflicts(
    tools,
    [ours, theirs],
    paths,
    { sides: [sideOf(ours), sideOf(theirs)], withBase: false },
    isMerged,
  );
}

/**
 * Turns conflicting paths into `Conflict`s, each with the reason why it is not announced, if there is one.
 */
async function toConflicts(
  { git }: ScanTools,
  snapshots: readonly [WorktreeSnapshot, ...WorktreeSnapshot[]],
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

/** Whether this side's change to `path` came from its base branch, and was not made in this worktree. */
async function isInherited(
  { comparer }: ScanTools,
  path: string,
  side: ScannedWorktree,
  other: MergeInput,
): Promise<boolean> {
  if (!side.base) return false;
  const own = await comparer.ownWork(side, side.base);
  // If the other side renamed the file, the conflict is at a path that this side never touched, although the
  // change is its own. So a path counts as inherited only if this side has really changed it.
  return own.size === 0 || (!own.has(path) && (await comparer.changedSince(side, other)).has(path));
}
