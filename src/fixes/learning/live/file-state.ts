// Reads the state of a worktree's files for baselines, within limits on size and without the content of
// secret or ignored files.
import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import type { Repository } from "../../../core/git/repository.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { decode } from "../../../core/text/decode.ts";
import { BASELINE } from "../../limits.ts";
import { givesOnlyName, stampOf } from "../changes/file-change.ts";
import { ignoredEntries } from "./worktree-git.ts";

/**
 * What is needed to read a worktree's files. `isIgnored` applies the setting `capture.ignore_paths`, not
 * `.gitignore`.
 */
export interface FileAccess {
  repository: Repository;
  redact: Redact;
  isIgnored(path: string): boolean;
}

/** Stored as JSON in baselines, so the keys must not be renamed. */
export interface FileState {
  /** The file's size, modification time and mode. While they stay the same, the file is not read again. */
  touch: string;
  /** A hash of the content and mode if the file was read, and otherwise the same as `touch`. */
  stamp: string;
  /** The redacted content. Absent for a file that is secret, generated, binary or too large. */
  text?: string;
  isUntracked?: boolean;
}

/** Caches, logs and similar by-products of tools. Creating one never fixes a failure. */
export const IS_INCIDENTAL =
  /cache|\.(?:log|pyc|tsbuildinfo|DS_Store|coverage)$|(?:^|\/)(?:logs?|tmp|\.turbo)\/$/i;
const IS_BUILT = /\.(?:[oad]|so|class|[cm]?js|map|css|exe|out|d\.ts)$/;
/** How far a file's timestamp may lag `Date.now()`, since the file system's clock ticks more coarsely. */
export const CLOCK_LAG_MS = 20;

export const GONE = "gone";

/** How far a file's timestamp may be ahead of `Date.now()` through rounding. */
const ROUNDING_MS = 2;
const IGNORED_ENTRIES_SEEN_MAX = 2000;

export function statsOf({ repository }: Pick<FileAccess, "repository">, path: string): Stats | undefined {
  try {
    return lstatSync(join(repository.worktree, path));
  } catch {
    return undefined;
  }
}

/**
 * For a deleted file this is the time of the nearest folder that still exists, which the deletion has
 * updated.
 */
export function changedAtMs(path: string): number {
  return existsSync(path) ? lstatSync(path).ctimeMs : changedAtMs(dirname(path));
}

export function statSignature(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.mode}` : GONE;
}

/**
 * Returns a function that reads files' states. Once its budget of files and bytes is spent, it gives only a
 * file's size and time.
 */
export function createFileReader(access: FileAccess): (path: string) => FileState {
  const left = { bytes: BASELINE.totalBytes, files: BASELINE.filesRead };
  return (path) => {
    const stats = statsOf(access, path);
    const unread = { touch: statSignature(stats), stamp: statSignature(stats) };
    if (givesOnlyName(path) || access.isIgnored(path)) return unread;
    if (!stats) return { ...unread, text: "" };
    if (!stats.isFile() || stats.size > Math.min(BASELINE.fileBytes, left.bytes) || left.files === 0)
      return unread;
    left.bytes -= stats.size;
    left.files--;
    try {
      const bytes = readFileSync(join(access.repository.worktree, path));
      return {
        ...unread,
        stamp: stampOf(bytes.toString("latin1"), String(stats.mode)),
        text: textOf(access, bytes),
      };
    } catch {
      return unread;
    }
  };
}

export function textOf({ redact }: FileAccess, bytes: Buffer | undefined): string | undefined {
  const text = bytes && decode(bytes);
  return text === undefined || text.includes("\0") ? undefined : redact(text);
}

export function isWrittenWithin(stats: Stats | undefined, fromMs: number, toMs: number): boolean {
  return [stats?.mtimeMs, stats?.birthtimeMs].some(
    (atMs = 0) => atMs > fromMs + ROUNDING_MS && atMs <= toMs + ROUNDING_MS,
  );
}

/**
 * Whether anything that git ignores was written in this span of time. "files" means a single ignored file,
 * which is often a setting. "in folders" is more likely an install or a build. Ignored folders can be huge,
 * so they are searched breadth-first and only up to a limit.
 */
export function ignoredChanges(
  access: FileAccess,
  fromMs: number,
  toMs: number,
): "none" | "in folders" | "files" {
  const queue = ignoredEntries(access.repository);
  if (!queue) return "in folders";
  const loneFiles = queue.filter((path) => !path.endsWith("/") && !IS_INCIDENTAL.test(path));
  const isWritten = (path: string): boolean => isWrittenWithin(statsOf(access, path), fromMs, toMs);
  if (loneFiles.slice(0, IGNORED_ENTRIES_SEEN_MAX).some((path) => !IS_BUILT.test(path) && isWritten(path)))
    return "files";
  for (let index = 0; index < Math.min(queue.length, IGNORED_ENTRIES_SEEN_MAX); index++) {
    const path = queue[index] ?? "";
    const stats = statsOf(access, path);
    if (isWrittenWithin(stats, fromMs, toMs)) return "in folders";
    if (stats?.isDirectory() && queue.length < IGNORED_ENTRIES_SEEN_MAX)
      queue.push(...entriesIn(access, path));
  }
  return "none";
}

function entriesIn({ repository }: FileAccess, folder: string): string[] {
  try {
    const names = readdirSync(join(repository.worktree, folder)).slice(0, IGNORED_ENTRIES_SEEN_MAX);
    // A folder with `.git` in it is another worktree or repository, whose changes are not this agent's.
    return names.includes(".git") ? [] : names.map((name) => join(folder, name));
  } catch {
    return [];
  }
}
