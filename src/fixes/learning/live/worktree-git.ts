// The git queries that learning makes while an agent waits. Each has a timeout, takes no lock and writes
// nothing into the repository.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readFileEnd } from "../../../../hooks/shared/file-end.ts";
import { withoutGitLocation } from "../../../core/git/git.ts";
import type { Repository } from "../../../core/git/repository.ts";
import { OUTPUT_BYTES_MAX } from "../../../core/system/program.ts";
import { LARGE_INDEX_BYTES, LEARNING_GIT_TIMEOUT_MS } from "../limits.ts";

export interface GitStatus {
  /** Undefined before the first commit. */
  head: string | undefined;
  branch: string;
  /** Maps each uncommitted path to whether it is untracked. */
  paths: Map<string, boolean>;
  /** Set if the status covers only these files and folders. */
  within?: readonly string[];
}

/**
 * The sizes in bytes of the reflogs of HEAD and of the stash. Comparing them later shows which entries are
 * new.
 */
export interface ReflogSizes {
  head: number;
  stash: number;
}

/** Matches an untracked, changed or unmerged entry of `git status --porcelain=v2`, and captures its path. */
const STATUS_LINE = /^(?:\? |1 (?:\S+ ){7}|u (?:\S+ ){9})(.*[^/])$/s;
const REFLOG_BYTES_MAX = 64 * 1024;
/** With these settings, writing an index starts no program and leaves no file in the repository. */
const PLAIN_INDEX = [
  "core.splitIndex=false",
  "core.fsmonitor=false",
  "index.sparse=false",
  "core.hooksPath=/dev/null",
].flatMap((setting) => ["-c", setting]);

/** Runs git and returns its stdout. Undefined if git fails or times out. */
export function askGit(
  { worktree, gitDir, env }: Repository,
  args: readonly string[],
  { input, index }: { input?: string | Buffer; index?: string } = {},
): Buffer | undefined {
  const { status, stdout } = spawnSync(
    "git",
    ["--git-dir", gitDir, "--no-optional-locks", "--literal-pathspecs", ...args],
    {
      cwd: worktree,
      env: { ...withoutGitLocation(env), GIT_NO_LAZY_FETCH: "1", GIT_INDEX_FILE: index },
      input,
      timeout: LEARNING_GIT_TIMEOUT_MS,
      maxBuffer: OUTPUT_BYTES_MAX,
    },
  );
  return status === 0 ? stdout : undefined;
}

const entriesOf = (output: Buffer | undefined): string[] | undefined =>
  output?.toString().split("\0").filter(Boolean);

export const indexBytes = ({ gitDir }: Repository): number => sizeOf(join(gitDir, "index"));

/** Git reads the whole index for any question about tracked files, however few it concerns. */
export const hasLargeIndex = (repository: Repository): boolean => indexBytes(repository) > LARGE_INDEX_BYTES;

/** With a large index, a file that is staged but not yet committed does not count. */
export function isTracked(repository: Repository, path: string): boolean {
  const listing = hasLargeIndex(repository) ? ["ls-tree", "HEAD"] : ["ls-files"];
  return Boolean(askGit(repository, [...listing, "--", path])?.length);
}

/** The tracked files that differ from a commit. Undefined if git cannot list them quickly. */
export function changedSince(repository: Repository, commit: string): string[] | undefined {
  if (hasLargeIndex(repository)) return undefined;
  return entriesOf(askGit(repository, ["diff", "--name-only", "-z", commit, "--"]));
}

/** Runs git with a temporary index that holds only `paths`, as they are in HEAD. */
function askWithPartialIndex(
  repository: Repository,
  paths: readonly string[],
  args: readonly string[],
): Buffer | undefined {
  const entries = askGit(repository, ["ls-tree", "-r", "-z", "HEAD", "--", ...paths]);
  const folder = mkdtempSync(join(tmpdir(), "waysign-index-"));
  const index = join(folder, "index");
  try {
    const fill = [...PLAIN_INDEX, "update-index", "-z", "--index-info"];
    const isFilled = entries && askGit(repository, fill, { input: entries, index });
    return isFilled && askGit(repository, [...PLAIN_INDEX, ...args], { index });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Undefined if git cannot tell it quickly. */
export function statusOf(repository: Repository, within?: readonly string[]): GitStatus | undefined {
  const flags = [
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "-uall",
    "--ignore-submodules=dirty",
  ];
  // An empty pathspec would mean all files. `.git` matches nothing, so it keeps the list from being empty.
  const pathspec = within && [".git", ...within];
  const args = ["status", ...flags, ...(pathspec ? ["--", ...pathspec] : [])];
  const entries = entriesOf(
    hasLargeIndex(repository)
      ? pathspec && askWithPartialIndex(repository, pathspec, args)
      : askGit(repository, args),
  );
  if (!entries) return undefined;
  const header = (name: string): string =>
    entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(" ")[2] ?? "";
  const paths = entries.flatMap((entry) => {
    const path = STATUS_LINE.exec(entry)?.[1];
    return path ? [[path, entry.startsWith("?")] as const] : [];
  });
  return {
    head: /^[0-9a-f]+$/.exec(header("oid"))?.[0],
    branch: header("head"),
    paths: new Map(paths),
    within,
  };
}

export function committedSince(repository: Repository, base: string | undefined): string[] | undefined {
  const listing = base ? ["diff", "--no-renames", base, "HEAD"] : ["ls-tree", "-r", "HEAD"];
  return entriesOf(askGit(repository, [listing[0] ?? "", "--name-only", "-z", ...listing.slice(1)]));
}

/** The files in commits that were made at `sinceMs` or later, to the second. */
export function committedAfter(repository: Repository, sinceMs: number, within: readonly string[]): string[] {
  const flags = ["--format=", "--name-only", "-z", "--no-renames", `--since=@${Math.floor(sinceMs / 1000)}`];
  return entriesOf(askGit(repository, ["log", ...flags, "--", ...within])) ?? [];
}

/** The paths that git ignores. A folder that is wholly ignored is one entry, with a slash at its end. */
export function ignoredEntries(repository: Repository): string[] | undefined {
  return entriesOf(
    askGit(repository, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]),
  );
}

/**
 * Each file's content in that commit. A file that the commit lacks is empty, and one larger than `bytesMax`
 * is left out of the map.
 */
export function filesAt(
  repository: Repository,
  commit: string,
  paths: readonly string[],
  bytesMax: number,
): Map<string, Buffer> | undefined {
  const listing = entriesOf(askGit(repository, ["ls-tree", "-z", "--long", commit, "--", ...paths]));
  const entries = listing?.map((entry) => {
    const [, type, id = "", size, path = ""] = /^\d+ (\w+) (\w+) +(\S+)\t(.*)/s.exec(entry) ?? [];
    return { path, id, size: Number(size), isRead: type === "blob" && Number(size) <= bytesMax };
  });
  const wanted = entries?.filter(({ isRead }) => isRead) ?? [];
  const batch =
    entries &&
    askGit(repository, ["cat-file", "--batch"], { input: wanted.map(({ id }) => `${id}\n`).join("") });
  if (!batch) return undefined;

  const files = new Map<string, Buffer>(paths.map((path) => [path, Buffer.alloc(0)]));
  for (const { path } of entries) files.delete(path);
  let offset = 0;
  for (const { path, size } of wanted) {
    const start = batch.indexOf("\n", offset) + 1;
    files.set(path, batch.subarray(start, start + size));
    offset = start + size + 1;
  }
  return files;
}

const headLog = ({ gitDir }: Repository): string => join(gitDir, "logs/HEAD");
const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export function reflogSizes(repository: Repository): ReflogSizes {
  return { head: sizeOf(headLog(repository)), stash: sizeOf(join(repository.commonDir, "logs/refs/stash")) };
}

/**
 * How HEAD has moved since a baseline. It is read from the reflog, so it includes git commands that no hook
 * saw. The agent's own commits count as "stayed".
 */
export type HeadMovement =
  { kind: "stayed" | "moved" } | { kind: "merged"; source?: string; onto?: string; hasOwnCommits: boolean };

const OWN_COMMIT = /^commit(?: \((?:amend|initial)\))?: /;
const STASH = "reset: moving to HEAD";
const MERGE = /^(?:rebase|pull|merge|cherry-pick|commit \((?:merge|cherry-pick)\))/;
const MERGED_FROM = /^rebase.*\(start\): checkout (?![0-9a-f]{7,}$)(\S+)|^merge (?![0-9a-f]{7,}:)(\S+):/;

const REBASED_ONTO = /^\w+ (\w+) .*\t.*\(start\): checkout /gm;

export function headMovementSince(repository: Repository, before: ReflogSizes): HeadMovement {
  const now = reflogSizes(repository);
  const grown = now.head - before.head;
  if (now.stash < before.stash || grown < 0 || grown > REFLOG_BYTES_MAX) return { kind: "moved" };
  const log = grown === 0 ? "" : (readFileEnd(headLog(repository), grown) ?? "");
  const entries = log.split("\n").flatMap((line) => line.split("\t")[1] ?? []);
  const others = entries.filter((entry) => !OWN_COMMIT.test(entry) && entry !== STASH);
  // `git stash` writes a reset to HEAD's reflog. If the stash was popped again, its own reflog is back at the
  // old size, and the work is still here.
  const isStashed = entries.includes(STASH) && now.stash > before.stash;
  if (isStashed || !others.every((entry) => MERGE.test(entry))) return { kind: "moved" };
  if (others.length === 0) return { kind: "stayed" };
  const source = others.map((entry) => MERGED_FROM.exec(entry)?.slice(1).find(Boolean)).findLast(Boolean);
  const onto = [...log.matchAll(REBASED_ONTO)].at(-1)?.[1];
  return { kind: "merged", source, onto, hasOwnCommits: entries.some((entry) => OWN_COMMIT.test(entry)) };
}
