// One scan of the conflict radar. It trial-merges each worktree's snapshot with its base branch and with the
// other worktrees, to find the files that would really conflict.

import pMap from "p-map";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Conflict, ConflictSide } from "./conflict.ts";
import { commitOf, type MergeInput } from "./git/compare.ts";
import { derivedFiles } from "./git/derived-files.ts";
import type { WorktreeSnapshot } from "./git/snapshot.ts";
import { GIT_CALLS_AT_ONCE } from "./limits.ts";
import type { Survey, SurveyedWorktree } from "./survey.ts";

export interface ScanResult {
  conflicts: Conflict[];
  /** Worktrees that could not be read this time. */
  skipped: string[];
  /** Worktrees that have not changed, and so were compared only with those that have. */
  unchanged: string[];
  warnings: string[];
}

export async function scan(
  survey: Survey,
  progress: Progress,
  unchanged: string[] = [],
): Promise<ScanResult> {
  const { subjects, skipped, warnings } = survey;
  const isChanged = ({ worktree }: SurveyedWorktree): boolean => !unchanged.includes(worktree.path);
  const checkoutOf = ({ base }: SurveyedWorktree): SurveyedWorktree | undefined =>
    subjects.find(({ worktree }) => worktree.branch === base?.name);

  const comparisons = subjects.map((ours, index) => {
    const checkout = checkoutOf(ours);
    const needsBase = checkout !== ours && (isChanged(ours) || (checkout && isChanged(checkout)));
    // A worktree is compared with the checkout of its base branch together with that branch, and not again.
    const others = subjects
      .slice(index + 1)
      .filter((theirs) => theirs !== checkout && checkoutOf(theirs) !== ours)
      .filter((theirs) => isChanged(ours) || isChanged(theirs));
    return { ours, base: needsBase ? ours.base : undefined, checkout, others };
  });
  await survey.comparer.prepare([
    ...comparisons.flatMap(({ ours, base, others }) =>
      [...(base ? [commitOf(base)] : []), ...others].map((theirs) => [ours, theirs] as const),
    ),
    // What a worktree has committed tells whether a conflict is its own work.
    ...subjects.flatMap(({ worktree: { head }, base }) =>
      base ? [[commitOf({ commit: head }), commitOf(base)] as const] : [],
    ),
  ]);

  const trials = comparisons.flatMap(({ ours, base, checkout, others }) => [
    ...(base ? [() => conflictsWithBase(survey, ours, checkout)] : []),
    ...others.map((theirs) => () => conflictsBetween(survey, ours, theirs)),
  ]);
  const found = await pMap(
    trials,
    (trial, index) => {
      progress(`Comparing worktrees: ${index} of ${trials.length} pairs`);
      return trial();
    },
    { concurrency: GIT_CALLS_AT_ONCE },
  );
  return { conflicts: found.flat(), unchanged, skipped, warnings };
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
  survey: Survey,
  ours: SurveyedWorktree,
  checkout: SurveyedWorktree | undefined,
): Promise<Conflict[]> {
  if (!ours.base) return [];
  const base = commitOf(ours.base);
  const theirs: ConflictSide = checkout ? sideOf(checkout) : { worktree: null, branch: ours.base.name };
  const paths = await survey.comparer.conflicts(ours, base);
  const withBranch = await toConflicts(
    survey,
    [ours],
    paths,
    { sides: [sideOf(ours), theirs], withBase: true },
    (path) => isInherited(survey, path, ours, base),
  );
  // The checkout conflicts wherever its branch does, so those paths are not listed a second time.
  const withCheckout = checkout ? await conflictsBetween(survey, ours, checkout) : [];
  return [...withBranch, ...withCheckout.filter(({ path }) => !paths.includes(path))];
}

async function conflictsBetween(
  survey: Survey,
  ours: SurveyedWorktree,
  theirs: SurveyedWorktree,
): Promise<Conflict[]> {
  const paths = await survey.comparer.conflicts(ours, theirs);
  const isMerged = async (path: string): Promise<boolean> =>
    (await isInherited(survey, path, ours, theirs)) || isInherited(survey, path, theirs, ours);
  return toConflicts(
    survey,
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
  { git }: Survey,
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
  { comparer }: Survey,
  path: string,
  side: SurveyedWorktree,
  other: MergeInput,
): Promise<boolean> {
  if (!side.base) return false;
  const own = await comparer.ownWork(side, side.base);
  // If the other side renamed the file, the conflict is at a path that this side never touched, although the
  // change is its own. So a path counts as inherited only if this side has really changed it.
  return own.size === 0 || (!own.has(path) && (await comparer.changedSince(side, other)).has(path));
}
