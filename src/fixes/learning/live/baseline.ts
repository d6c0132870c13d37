// Saves a baseline, the worktree's state just after a failure, and later compares the worktree with it to get
// the patch. Only uncommitted files are saved, since git has the others.

import type { Failure } from "../../../fingerprint/types.ts";
import { BASELINE, CHANGE } from "../../limits.ts";
import type { FileChange } from "../changes/file-change.ts";
import { linesBetween } from "../changes/lines-between.ts";
import { isNamedBy } from "../changes/relevant-files.ts";
import type { Episode } from "../episodes/episode.ts";
import type { SkipReason } from "../skips.ts";
import type { WorktreeChanges } from "../worktree.ts";
import {
  CLOCK_LAG_MS,
  createFileReader,
  type FileAccess,
  type FileState,
  GONE,
  ignoredChanges,
  isWrittenWithin,
  statSignature,
  statsOf,
  textOf,
} from "./file-state.ts";
import { mergedCommitSince } from "./merged-commit.ts";
import {
  committedSince,
  filesAt,
  type GitStatus,
  headMovementSince,
  type ReflogSizes,
  reflogSizes,
} from "./worktree-git.ts";

/** Stored as JSON in the board's `episodes` table, so the keys must not be renamed. */
export interface Baseline {
  head?: string;
  branch: string;
  logs: ReflogSizes;
  /** The uncommitted files, by redacted path. */
  files: [path: string, state: FileState][];
  /**
   * Set if `files` is incomplete. "older": the older untracked files are left out. "unedited": it has only
   * the files that a hook saw being edited.
   */
  lacks?: "older" | "unedited";
  /** Files added to an incomplete baseline later, each just before the agent edited it. */
  beforeEdits?: [path: string, state: FileState][];
}

/** Undefined if a tracked file has changed since `failedAtMs`, so that the state at the failure is lost. */
export function takeBaseline(
  access: FileAccess,
  status: GitStatus,
  failedAtMs: number,
): Baseline | undefined {
  const isLate = (path: string): boolean => isWrittenWithin(statsOf(access, path), failedAtMs, Date.now());
  // Untracked files are not checked, since a running server may keep writing to its log.
  if ([...status.paths].some(([path, isUntracked]) => !isUntracked && isLate(path))) return undefined;
  const read = createFileReader(access);
  // Only a limited amount of text is read. The most recently written files come first, as the likeliest to be
  // edited next.
  const latestFirst = [...status.paths.keys()]
    .map((path) => ({ path, atMs: statsOf(access, path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.atMs - a.atMs)
    .map(({ path }) => path);
  const kept = latestFirst.filter((path, index) => index < BASELINE.files || !status.paths.get(path));
  const files = kept.map((path): [string, FileState] => [
    access.redact(path),
    { ...read(path), isUntracked: status.paths.get(path) },
  ]);
  const lacksOlder = kept.length < latestFirst.length ? "older" : undefined;
  const lacks = status.within ? "unedited" : lacksOlder;
  return { head: status.head, branch: status.branch, logs: reflogSizes(access.repository), files, lacks };
}

/**
 * Adds those of `paths` whose text the baseline lacks, provided that they have not changed since
 * `failedAtMs`.
 */
export function extendBaseline(
  access: FileAccess,
  baseline: Baseline,
  paths: readonly string[],
  failedAtMs: number,
): Baseline {
  const { files, beforeEdits = [] } = baseline;
  const known = new Set(
    [...files.filter(([, { text }]) => text !== undefined), ...beforeEdits].map(([name]) => name),
  );
  const read = createFileReader(access);
  const added = paths
    .filter(
      (path) =>
        !known.has(access.redact(path)) && !isWrittenWithin(statsOf(access, path), failedAtMs, Date.now()),
    )
    .map((path): [string, FileState] => [access.redact(path), read(path)]);
  return { ...baseline, beforeEdits: [...beforeEdits, ...added].slice(0, BASELINE.filesRead) };
}

/**
 * How the worktree differs from the baseline, or why that cannot be known. Untracked files written since
 * `beganAtMs` are taken for the command's own output, and are left out.
 */
export function compareWithBaseline(
  access: FileAccess,
  baseline: Baseline,
  now: GitStatus,
  episode: Episode,
  beganAtMs = Number.POSITIVE_INFINITY,
): WorktreeChanges | SkipReason {
  const { repository, redact } = access;
  const movement = headMovementSince(repository, baseline.logs);
  if (now.branch !== baseline.branch || movement.kind === "moved") return "moved";
  const isMerged = movement.kind === "merged";
  const arrival =
    isMerged && baseline.head && !movement.hasOwnCommits
      ? mergedCommitSince(repository, baseline.head, {
          ...movement,
          source: movement.source && redact(movement.source),
        })
      : undefined;
  if (isMerged && !arrival) return "moved";
  const committed = now.head === baseline.head || isMerged ? [] : committedSince(repository, baseline.head);
  if (!committed) return "too_large";

  const before = new Map(baseline.files);
  const touched = touchedFiles(access, baseline, now, committed, episode.openedAtMs);
  if (touched.length > BASELINE.files) return "too_large";
  function isLeftover({ name, path, was }: (typeof touched)[number]): boolean {
    const stats = now.paths.get(path) ? statsOf(access, path) : undefined;
    // A file that is older than the failure but missing from the baseline was ignored by git then. It is not
    // a new file.
    const wasIgnored = stats && !was && stats.ctimeMs < episode.openedAtMs - CLOCK_LAG_MS;
    return episode.leftovers.includes(name) || wasIgnored || (stats?.mtimeMs ?? 0) > beganAtMs;
  }
  const read = createFileReader(access);
  const changed = touched
    .filter((file) => !isLeftover(file))
    .map((file) => ({ ...file, is: { ...read(file.path), isUntracked: now.paths.get(file.path) } }))
    .filter(({ was, is }) => was?.stamp !== is.stamp);

  const unignored = changed.filter(({ path }) => !access.isIgnored(path));
  const { failure } = episode.sighting;
  const files = fileChanges(access, baseline, unignored, failure);
  const leftovers = touched
    .filter(isLeftover)
    .map(({ name }) => name)
    .slice(0, CHANGE.filesListed);
  if (!files) return "too_large";
  return {
    // After a merge, the files that were already uncommitted differ by what was merged in. Unless an edit was
    // seen, only other files count as edited.
    files: isMerged && !episode.isEdited ? files.filter(({ path }) => !before.has(path)) : files,
    leftovers,
    arrival,
    base: baseline.head,
    uncommitted: now.within ? undefined : now.paths,
    ownChanges: () =>
      fileChanges(
        access,
        baseline,
        baseline.files.map(([path, is]) => ({ path, is })),
        failure,
      ) ?? [],
    ignoredChanges() {
      if (unignored.length < changed.length) return "files";
      if (!now.within) return ignoredChanges(access, episode.failedAtMs, beganAtMs);
      // The worktree is too large for git to list its ignored files, so any may have changed. An edited file
      // that `git status` does not list must be an ignored one.
      const isUnlisted = ([name, was]: [string, FileState]): boolean =>
        !touched.some((file) => file.name === name) && was.touch !== statSignature(statsOf(access, name));
      return baseline.beforeEdits?.some(isUnlisted) ? "files" : "in folders";
    },
  };
}

/**
 * The files that may differ from the baseline, judged by size and time. `name` is the redacted path. `was` is
 * the saved state, and is undefined if git has the earlier content.
 */
function touchedFiles(
  access: FileAccess,
  { files, beforeEdits = [], lacks }: Baseline,
  { paths, within }: GitStatus,
  committed: readonly string[],
  failedAtMs: number,
): { name: string; path: string; was: FileState | undefined }[] {
  const [atFailure, atEdit] = [new Map(files), new Map(beforeEdits)];
  const isSeen = (path: string): boolean => within?.includes(path) ?? true;
  const present = new Map(
    [...paths.keys(), ...committed.filter(isSeen)].map((path) => [access.redact(path), path]),
  );
  return [...new Set([...present.keys(), ...[...atFailure.keys()].filter(isSeen)])].flatMap((name) => {
    const path = present.get(name) ?? name;
    const stats = statsOf(access, path);
    const [first, later] = [atFailure.get(name), atEdit.get(name)];
    const known = later ? { ...first, ...later } : first;
    const isOlder = !known && lacks === "older" && paths.get(path) && stats && stats.birthtimeMs < failedAtMs;
    if (known?.touch === statSignature(stats) || (isOlder && stats.ctimeMs < failedAtMs)) return [];
    // The baseline left this older file out, so its earlier content is unknown and the patch only names it.
    return { name, path, was: isOlder ? { touch: "", stamp: "" } : known };
  });
}

/**
 * Diffs the changed files. If there are too many, only those that the failure names are diffed. Undefined if
 * git cannot supply the earlier versions.
 */
function fileChanges(
  access: FileAccess,
  { head }: Baseline,
  changed: readonly { path: string; was?: FileState; is: FileState }[],
  failure: Failure,
): FileChange[] | undefined {
  const areFew = changed.filter(({ is }) => is.text !== undefined).length <= CHANGE.files;
  const isDiffed = (path: string): boolean => areFew || isNamedBy(failure, path);
  const fromGit = changed
    .filter(({ path, was, is }) => isDiffed(path) && !was && is.text !== undefined)
    .map(({ path }) => path);
  const originals =
    head && fromGit.length > 0
      ? filesAt(access.repository, head, fromGit, BASELINE.fileBytes)
      : new Map(fromGit.map((path) => [path, Buffer.alloc(0)]));
  if (!originals) return undefined;
  return changed.map(({ path, was, is }) => {
    const old = was ? was.text : textOf(access, originals.get(path));
    const isRead = old !== undefined && is.text !== undefined;
    const lines =
      isDiffed(path) && isRead
        ? linesBetween(old, is.text ?? "")
        : { lines: [], isTooLarge: !isDiffed(path) };
    return {
      path: access.redact(path),
      stamp: is.stamp,
      isDeleted: is.stamp === GONE,
      isUntracked: is.isUntracked || (is.stamp === GONE && was?.isUntracked),
      ...lines,
    };
  });
}
