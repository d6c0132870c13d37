// A task can be done before its work is merged. `done` uses this module to record where the work is in git,
// and `claim` uses it to name the prerequisites whose work the caller's HEAD lacks.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { type LogLine, lineOfStatus, logOf, type WorkLocation } from "../../../coord/tasks/log.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { findRepository, gitIn, type Repository } from "../../core/git/repository.ts";
import type { Config } from "../../core/settings/load.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { UNCOMMITTED_PATHS_MAX } from "./limits.ts";

export interface MissingWork {
  task: Task;
  line: LogLine;
  /** The commit to merge. Null if the work has not been committed yet. */
  commit: string | null;
  /** False if this clone lacks the commit. It cannot then tell whether it has a squashed copy. */
  isFetched: boolean;
}

/** Returns the caller's HEAD and uncommitted paths, to be recorded when it finishes `task`. */
export function currentWork({ board, repository, config }: Workspace, task: Task): WorkLocation | undefined {
  if (!repository) return undefined;
  const [head, committedAt] = gitIn(repository, ["log", "-1", "--format=%H %ct", "--no-show-signature"])
    .stdout.trim()
    .split(" ");
  // If the agent has committed since its claim, files that are still untracked are most likely not its work.
  const claimedAtMs =
    logOf(board, task).findLast(({ kind }) => kind === "claimed")?.atMs ?? Number.POSITIVE_INFINITY;
  const untracked = Number(committedAt) * 1000 > claimedAtMs ? "no" : "normal";
  const paths = uncommittedPaths(repository, config, untracked);
  return { head: head || null, uncommitted: paths.slice(0, UNCOMMITTED_PATHS_MAX) };
}

/** Lists a worktree's uncommitted paths, without the task files. `untracked` is git's `--untracked-files`. */
export function uncommittedPaths(
  repository: Repository,
  config: Config,
  untracked: "no" | "normal" | "all",
): string[] {
  const flags = ["--porcelain", "-z", "--no-renames", `--untracked-files=${untracked}`];
  const paths = [".", `:(exclude,literal)${config.settings["tasks.folder"]}`];
  const { stdout } = gitIn(repository, ["--no-optional-locks", "status", ...flags, "--", ...paths]);
  // Where all untracked files are listed, a folder is a nested repository or worktree. Its files are not
  // ours.
  return stdout
    .split("\0")
    .filter((entry) => entry && !(untracked === "all" && entry.endsWith("/")))
    .map((entry) => entry.slice("XY ".length));
}

/** Opens the worktree that a log line names, if it is still there and belongs to this repository. */
export function worktreeAt(own: Repository, path: string | null): Repository | undefined {
  const found = path && isAbsolute(path) && existsSync(path) ? findRepository(path, {}) : undefined;
  return found?.commonDir === own.commonDir && found.worktree === path
    ? { ...found, env: own.env }
    : undefined;
}

/**
 * Returns the finished tasks among `tasks` whose work `target` lacks, which is the caller's HEAD unless a
 * commit is given. At most `squashChecksMax` commits are checked for a squashed or rebased copy, and the rest
 * count as lacking.
 */
export async function missingWork(
  board: Board,
  repository: Repository | undefined,
  tasks: readonly Task[],
  { squashChecksMax = tasks.length, target = "HEAD" } = {},
): Promise<MissingWork[]> {
  if (!repository) return [];
  const wanted = tasks.flatMap((task): Omit<MissingWork, "isFetched">[] => {
    const line = task.status === "done" && !task.cancelled ? lineOfStatus(board, task) : undefined;
    if (!line?.head) return [];
    const commit = line.uncommitted.length > 0 ? commitMadeAfterDone(repository, line) : line.head;
    // Uncommitted work is not missing for a caller in the very worktree where it was done.
    const isAtHand = commit === null && target === "HEAD" && line.worktree === repository.worktree;
    return isAtHand ? [] : [{ task, line, commit }];
  });
  const commits = [...new Set(wanted.flatMap(({ commit }) => commit ?? []))];
  const { unknown, unmerged } = await commitsNotIn(repository, target, commits, squashChecksMax);
  return wanted
    .map((work) => ({ ...work, isFetched: !unknown.includes(work.commit ?? "") }))
    .filter(({ commit, isFetched }) => commit === null || !isFetched || unmerged.includes(commit));
}

/**
 * Finds the commit of work that was uncommitted at `done`, since agents often commit only afterwards. It is
 * the first later commit that touches those paths. The search uses the task's branch, or else the finisher's
 * worktree, or else the caller's own history. Returns null if there is no such commit yet.
 */
function commitMadeAfterDone(
  repository: Repository,
  { head, branch, worktree, uncommitted, atMs }: LogLine,
): string | null {
  const finisher = worktreeAt(repository, worktree);
  const tips: [Repository, string][] = [[repository, "HEAD"]];
  if (finisher) tips.unshift([finisher, "HEAD"]);
  if (branch) tips.unshift([repository, `refs/heads/${branch}`]);
  for (const [checkout, tip] of tips) {
    const log = [
      "--literal-pathspecs",
      "log",
      "--reverse",
      "--no-merges",
      "--no-show-signature",
      "--format=%H %at",
    ];
    const { status, stdout } = gitIn(checkout, [...log, `${head}..${tip}`, "--", ...uncommitted]);
    if (status !== 0) continue;
    const commits = stdout
      .split("\n")
      .filter(Boolean)
      .map((entry) => entry.split(" "));
    const since = commits.find(([, seconds]) => Number(seconds) >= Math.floor(atMs / 1000));
    return (since ?? commits.at(-1))?.[0] ?? null;
  }
  return head;
}

async function commitsNotIn(
  repository: Repository,
  target: string,
  commits: readonly string[],
  squashChecksMax: number,
): Promise<{ unknown: string[]; unmerged: string[] }> {
  if (commits.length === 0) return { unknown: [], unmerged: [] };
  const beyondTarget = (...flags: string[]) =>
    gitIn(repository, ["rev-list", ...flags, ...commits, "--not", target, "--"]);
  // rev-list fails if this clone lacks one of the commits. Only then is git asked which.
  const listing = beyondTarget();
  const unknown = listing.status === 0 ? [] : unknownAmong(repository, commits);
  const { stdout } = listing.status === 0 ? listing : beyondTarget("--ignore-missing");
  const unmerged = commits.filter((commit) => stdout.includes(commit));
  const copied = await copiedInto(repository, target, unmerged.slice(0, squashChecksMax));
  return { unknown, unmerged: unmerged.filter((commit) => !copied.includes(commit)) };
}

function unknownAmong(repository: Repository, commits: readonly string[]): string[] {
  const input = `${commits.join("\n")}\n`;
  const kinds = gitIn(repository, ["cat-file", "--batch-check=%(objecttype)"], input).stdout.split("\n");
  return commits.filter((_, index) => kinds[index] !== "commit");
}

/** Returns the commits whose changes `target` has in another commit, as after a squash or a rebase. */
async function copiedInto(
  repository: Repository,
  target: string,
  commits: readonly string[],
): Promise<string[]> {
  if (commits.length === 0) return [];
  const [{ ScratchGit }, { containsWork }] = await Promise.all([
    import("../../core/git/scratch.ts"),
    import("../../core/git/contains.ts"),
  ]);
  const copied: string[] = [];
  try {
    await ScratchGit.use(repository, async (git) => {
      for (const commit of commits) if (await containsWork(git, target, commit)) copied.push(commit);
    });
  } catch {
    // This needs a recent git. If it fails, the claim still succeeds, and may name a prerequisite needlessly.
  }
  return copied;
}
