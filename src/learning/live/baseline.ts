// The worktree just after a failure, and how it differs later. Files that git has as they are need no copy.
import { lstatSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../base/git/repository.ts";
import { derivedId } from "../../base/hash.ts";
import { BASELINE, CHANGE } from "../../base/limits.ts";
import { decode } from "../../failure/decode.ts";
import type { Redact } from "../../failure/types.ts";
import { type FileChange, givesOnlyName, linesBetween } from "../changes/file-change.ts";
import type { Episode } from "../episode.ts";
import type { Sight } from "../observe.ts";
import {
  committedSince,
  filesAt,
  hasMoved,
  ignoredEntries,
  type LogSizes,
  logSizes,
  type Status,
  statusOf,
} from "./worktree-git.ts";

export interface Scene {
  repository: Repository;
  redact: Redact;
  isIgnored(path: string): boolean;
}

interface FileState {
  stamp: string;
  /** Redacted. Missing where only the name is told. */
  text?: string;
}

export interface Baseline {
  head?: string;
  branch: string;
  logs: LogSizes;
  /** By redacted path. */
  files: [path: string, state: FileState][];
}

const GONE = "gone";
const STAMP_DIGITS = 16;
/** A file's time can lag the clock, but is never ahead by more than rounding. */
const ROUNDING_MS = 2;

/** Undefined where it cannot be had, or the worktree has changed since `failedAtMs`. */
export function takeBaseline(scene: Scene, failedAtMs: number): Baseline | undefined {
  const status = statusOf(scene.repository);
  if (!status || status.paths.size > BASELINE.files) return undefined;
  const isLate = (path: string): boolean =>
    isWrittenWithin(statsOf(scene, path), failedAtMs + ROUNDING_MS, Date.now() + ROUNDING_MS);
  // A log that a server keeps writing is no edit, and that is untracked.
  if ([...status.paths].some(([path, isUntracked]) => !isUntracked && isLate(path))) return undefined;
  const read = reader(scene);
  const files = [...status.paths.keys()].map((path): [string, FileState] => [scene.redact(path), read(path)]);
  return { head: status.head, branch: status.branch, logs: logSizes(scene.repository), files };
}

/** Untracked files that were written since `beganAtMs` are the command's own doing. */
export function compare(
  scene: Scene,
  baseline: Baseline,
  now: Status,
  episode: Episode,
  beganAtMs = Number.POSITIVE_INFINITY,
): Sight | undefined {
  const { repository, redact } = scene;
  if (
    now.branch !== baseline.branch ||
    hasMoved(repository, baseline.logs) ||
    now.paths.size > BASELINE.files
  )
    return undefined;
  const committed = now.head === baseline.head ? [] : committedSince(repository, baseline.head);
  if (!committed) return undefined;

  const isLeftover = (path: string): boolean =>
    episode.leftovers.includes(redact(path)) ||
    (now.paths.get(path) === true && (statsOf(scene, path)?.mtimeMs ?? 0) > beganAtMs);
  const current = [...now.paths.keys(), ...committed];
  const before = new Map(baseline.files);
  const names = new Set(current.map(redact));
  const candidates = [...new Set(current), ...[...before.keys()].filter((name) => !names.has(name))];
  const read = reader(scene);
  const changed = candidates
    .filter((path) => !isLeftover(path))
    .map((path) => ({ path, was: before.get(redact(path)), is: read(path) }))
    .filter(({ was, is }) => was?.stamp !== is.stamp);

  const watched = changed.filter(({ path }) => !scene.isIgnored(path));
  const files = fileChanges(scene, baseline, watched);
  const isStirred = (): boolean =>
    watched.length < changed.length || hasIgnoredChanges(scene, episode.failedAtMs, beganAtMs);
  return (
    files && {
      files,
      leftovers: candidates.filter(isLeftover).map(redact).slice(0, CHANGE.filesListed),
      isStirred,
    }
  );
}

function fileChanges(
  scene: Scene,
  { head }: Baseline,
  changed: readonly { path: string; was?: FileState; is: FileState }[],
): FileChange[] | undefined {
  const isDiffed = changed.filter(({ is }) => is.text !== undefined).length <= CHANGE.files;
  const fromGit = changed
    .filter(({ was, is }) => isDiffed && !was && is.text !== undefined)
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
      isDiffed && isRead ? linesBetween(old, is.text ?? "") : { lines: [], isTooLarge: !isDiffed };
    return { path: scene.redact(path), stamp: is.stamp, isDeleted: is.stamp === GONE, ...lines };
  });
}

/** As after an install or a build that nobody reported. */
function hasIgnoredChanges(scene: Scene, fromMs: number, toMs: number): boolean {
  const isNew = (path: string): boolean => isWrittenWithin(statsOf(scene, path), fromMs + ROUNDING_MS, toMs);
  return ignoredEntries(scene.repository)?.some(isNew) ?? true;
}

function isWrittenWithin(stats: Stats | undefined, fromMs: number, toMs: number): boolean {
  return [stats?.mtimeMs, stats?.birthtimeMs].some((atMs = 0) => atMs > fromMs && atMs <= toMs);
}

/** Reads text until its budget is spent. Beyond that a file is known by its size and time. */
function reader(scene: Scene): (path: string) => FileState {
  let bytesLeft = BASELINE.totalBytes;
  return (path) => {
    const stats = statsOf(scene, path);
    const isNamedOnly = givesOnlyName(path) || scene.isIgnored(path);
    if (!stats) return { stamp: GONE, text: isNamedOnly ? undefined : "" };
    const byTime = { stamp: `${stats.size} ${stats.mtimeMs} ${stats.mode}` };
    if (isNamedOnly || !stats.isFile() || stats.size > Math.min(BASELINE.fileBytes, bytesLeft)) return byTime;
    bytesLeft -= stats.size;
    try {
      const bytes = readFileSync(join(scene.repository.worktree, path));
      return {
        stamp: derivedId(STAMP_DIGITS, bytes.toString("latin1"), String(stats.mode)),
        text: textOf(scene, bytes),
      };
    } catch {
      return byTime;
    }
  };
}

function textOf({ redact }: Scene, bytes: Buffer | undefined): string | undefined {
  const text = bytes && decode(bytes);
  return text === undefined || text.includes("\0") ? undefined : redact(text);
}

function statsOf({ repository }: Scene, path: string): Stats | undefined {
  try {
    return lstatSync(join(repository.worktree, path));
  } catch {
    return undefined;
  }
}
