// The worktree just after a failure, and how it differs later. Files that git has as they are need no copy.

import { BASELINE, CHANGE } from "../../base/limits.ts";
import type { Failure } from "../../failure/types.ts";
import { isNamedBy } from "../changes/cure.ts";
import type { FileChange } from "../changes/file-change.ts";
import { linesBetween } from "../changes/lines-between.ts";
import type { Episode } from "../episode.ts";
import type { Changes } from "../worktree.ts";
import { arrivalSince } from "./arrival.ts";
import {
  CLOCK_LAG_MS,
  type FileState,
  GONE,
  ignoredChanges,
  isWrittenWithin,
  reader,
  type Scene,
  statsOf,
  textOf,
  touchOf,
} from "./file-state.ts";
import {
  committedSince,
  filesAt,
  type LogSizes,
  logSizes,
  movementSince,
  type Status,
} from "./worktree-git.ts";

export interface Baseline {
  head?: string;
  branch: string;
  logs: LogSizes;
  /** By redacted path. */
  files: [path: string, state: FileState][];
}

/** Undefined where it cannot be had, or the worktree has changed since `failedAtMs`. */
export function takeBaseline(scene: Scene, status: Status, failedAtMs: number): Baseline | undefined {
  if (status.paths.size > BASELINE.files) return undefined;
  const isLate = (path: string): boolean => isWrittenWithin(statsOf(scene, path), failedAtMs, Date.now());
  // A log that a server keeps writing is no edit, and that is untracked.
  if ([...status.paths].some(([path, isUntracked]) => !isUntracked && isLate(path))) return undefined;
  const read = reader(scene);
  // The files written last are the likeliest to be edited next, so they get the budget.
  const latestFirst = [...status.paths.keys()]
    .map((path) => ({ path, atMs: statsOf(scene, path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.atMs - a.atMs)
    .map(({ path }) => path);
  const files = latestFirst.map((path): [string, FileState] => [
    scene.redact(path),
    { ...read(path), isUntracked: status.paths.get(path) },
  ]);
  return { head: status.head, branch: status.branch, logs: logSizes(scene.repository), files };
}

/** Untracked files that were written since `beganAtMs` are the command's own doing. */
export function compare(
  scene: Scene,
  baseline: Baseline,
  now: Status,
  episode: Episode,
  beganAtMs = Number.POSITIVE_INFINITY,
): Changes | undefined {
  const { repository, redact } = scene;
  const movement = movementSince(repository, baseline.logs);
  if (now.branch !== baseline.branch || movement.kind === "moved" || now.paths.size > BASELINE.files)
    return undefined;
  const isMerged = movement.kind === "merged";
  const arrival =
    isMerged && baseline.head && !movement.hasOwnCommits
      ? arrivalSince(repository, baseline.head, {
          ...movement,
          source: movement.source && redact(movement.source),
        })
      : undefined;
  if (isMerged && !arrival) return undefined;
  const committed = now.head === baseline.head || isMerged ? [] : committedSince(repository, baseline.head);
  if (!committed) return undefined;

  const before = new Map(baseline.files);
  const present = new Map([...now.paths.keys(), ...committed].map((path) => [redact(path), path]));
  const touched = [...new Set([...present.keys(), ...before.keys()])]
    .map((name) => ({ name, path: present.get(name) ?? name, was: before.get(name) }))
    .filter(({ path, was }) => was?.touch !== touchOf(statsOf(scene, path)));

  function isLeftover({ name, path, was }: (typeof touched)[number]): boolean {
    const stats = now.paths.get(path) ? statsOf(scene, path) : undefined;
    // One that is older than the failure and was not seen then, was ignored then.
    const wasIgnored = stats && !was && stats.ctimeMs < episode.openedAtMs - CLOCK_LAG_MS;
    return episode.leftovers.includes(name) || wasIgnored || (stats?.mtimeMs ?? 0) > beganAtMs;
  }
  const read = reader(scene);
  const changed = touched
    .filter((file) => !isLeftover(file))
    .map((file) => ({ ...file, is: { ...read(file.path), isUntracked: now.paths.get(file.path) } }))
    .filter(({ was, is }) => was?.stamp !== is.stamp);

  const watched = changed.filter(({ path }) => !scene.isIgnored(path));
  const { failure } = episode.sighting;
  const files = fileChanges(scene, baseline, watched, failure);
  const leftovers = touched
    .filter(isLeftover)
    .map(({ name }) => name)
    .slice(0, CHANGE.filesListed);
  if (!files) return undefined;
  return {
    // After a merge the agent's uncommitted files differ by what came in, so only a new one shows an edit.
    files: isMerged && !episode.isEdited ? files.filter(({ path }) => !before.has(path)) : files,
    leftovers,
    arrival,
    base: baseline.head,
    uncommitted: now.paths,
    ownChanges: () =>
      fileChanges(
        scene,
        baseline,
        baseline.files.map(([path, is]) => ({ path, is })),
        failure,
      ) ?? [],
    ignoredChanges: () =>
      watched.length < changed.length ? "files" : ignoredChanges(scene, episode.failedAtMs, beganAtMs),
  };
}

/** Of too many files, only those that the failure names are compared line by line. */
function fileChanges(
  scene: Scene,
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
      ? filesAt(scene.repository, head, fromGit, BASELINE.fileBytes)
      : new Map(fromGit.map((path) => [path, Buffer.alloc(0)]));
  if (!originals) return undefined;
  return changed.map(({ path, was, is }) => {
    const old = was ? was.text : textOf(scene, originals.get(path));
    const isRead = old !== undefined && is.text !== undefined;
    const lines =
      isDiffed(path) && isRead
        ? linesBetween(old, is.text ?? "")
        : { lines: [], isTooLarge: !isDiffed(path) };
    return {
      path: scene.redact(path),
      stamp: is.stamp,
      isDeleted: is.stamp === GONE,
      isUntracked: is.isUntracked || (is.stamp === GONE && was?.isUntracked),
      ...lines,
    };
  });
}
