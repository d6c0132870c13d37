// A worktree's files, as far as learning may read them.
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../../core/git/repository.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { decode } from "../../../core/text/decode.ts";
import { BASELINE } from "../../limits.ts";
import { givesOnlyName, stampOf } from "../changes/file-change.ts";
import { ignoredEntries } from "./worktree-git.ts";

export interface Scene {
  repository: Repository;
  redact: Redact;
  isIgnored(path: string): boolean;
}

export interface FileState {
  /** While this is the same, the file need not be read again. */
  touch: string;
  /** Of its content, where that was read. */
  stamp: string;
  /** Redacted. Missing where only the name is told. */
  text?: string;
  isUntracked?: boolean;
}

/** What tools leave behind as they run. No command needs it to be there. */
export const IS_INCIDENTAL =
  /cache|\.(?:log|pyc|tsbuildinfo|DS_Store|coverage)$|(?:^|\/)(?:logs?|tmp|\.turbo)\/$/i;
const IS_BUILT = /\.(?:[oad]|so|class|[cm]?js|map|css|exe|out|d\.ts)$/;
/** A file system's clock ticks more coarsely than ours. */
export const CLOCK_LAG_MS = 20;

export const GONE = "gone";

/** A file's time can lag the clock, but is never ahead by more than rounding. */
const ROUNDING_MS = 2;
const IGNORED_ENTRIES_SEEN_MAX = 2000;

export function statsOf({ repository }: Scene, path: string): Stats | undefined {
  try {
    return lstatSync(join(repository.worktree, path));
  } catch {
    return undefined;
  }
}

export function touchOf(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.mode}` : GONE;
}

/** Reads text until its budget is spent. Beyond that a file is known by its size and time. */
export function reader(scene: Scene): (path: string) => FileState {
  const left = { bytes: BASELINE.totalBytes, files: BASELINE.filesRead };
  return (path) => {
    const stats = statsOf(scene, path);
    const unread = { touch: touchOf(stats), stamp: touchOf(stats) };
    if (givesOnlyName(path) || scene.isIgnored(path)) return unread;
    if (!stats) return { ...unread, text: "" };
    if (!stats.isFile() || stats.size > Math.min(BASELINE.fileBytes, left.bytes) || left.files === 0)
      return unread;
    left.bytes -= stats.size;
    left.files--;
    try {
      const bytes = readFileSync(join(scene.repository.worktree, path));
      return {
        ...unread,
        stamp: stampOf(bytes.toString("latin1"), String(stats.mode)),
        text: textOf(scene, bytes),
      };
    } catch {
      return unread;
    }
  };
}

export function textOf({ redact }: Scene, bytes: Buffer | undefined): string | undefined {
  const text = bytes && decode(bytes);
  return text === undefined || text.includes("\0") ? undefined : redact(text);
}

export function isWrittenWithin(stats: Stats | undefined, fromMs: number, toMs: number): boolean {
  return [stats?.mtimeMs, stats?.birthtimeMs].some(
    (atMs = 0) => atMs > fromMs + ROUNDING_MS && atMs <= toMs + ROUNDING_MS,
  );
}

/**
 * An install or a build writes into ignored folders, while a lone ignored file is more often a setting. Those
 * folders can be huge, so only the entries nearest the top are seen.
 */
export function ignoredChanges(scene: Scene, fromMs: number, toMs: number): "none" | "in folders" | "files" {
  const queue = ignoredEntries(scene.repository);
  if (!queue) return "in folders";
  const loneFiles = queue.filter((path) => !path.endsWith("/") && !IS_INCIDENTAL.test(path));
  const isWritten = (path: string): boolean => isWrittenWithin(statsOf(scene, path), fromMs, toMs);
  if (loneFiles.slice(0, IGNORED_ENTRIES_SEEN_MAX).some((path) => !IS_BUILT.test(path) && isWritten(path)))
    return "files";
  for (let index = 0; index < Math.min(queue.length, IGNORED_ENTRIES_SEEN_MAX); index++) {
    const path = queue[index] ?? "";
    const stats = statsOf(scene, path);
    if (isWrittenWithin(stats, fromMs, toMs)) return "in folders";
    if (stats?.isDirectory() && queue.length < IGNORED_ENTRIES_SEEN_MAX)
      queue.push(...entriesIn(scene, path));
  }
  return "none";
}

function entriesIn({ repository }: Scene, folder: string): string[] {
  try {
    const names = readdirSync(join(repository.worktree, folder)).slice(0, IGNORED_ENTRIES_SEEN_MAX);
    // Another worktree may lie in an ignored folder, and its work is not ours.
    return names.includes(".git") ? [] : names.map((name) => join(folder, name));
  } catch {
    return [];
  }
}
