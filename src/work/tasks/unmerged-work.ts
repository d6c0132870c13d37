// A task can be done before its work is merged. `done` uses this module to record where the work is in git,
// and `claim` uses it to name the prerequisites whose work the caller's HEAD lacks.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { type LogLine, lineOfStatus, logOf, type WorkLocation } from "../../../coord/tasks/log.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { findRepository, gitIn, type Repository } from "../../core/git/repository.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { UNCOMMITTED_PATHS_MAX } from "./limits.ts";

export interface MissingWork {
  task: Task;
  line: LogLine;
  /** The commit to merge. Null if the work has not been committed yet. */
  commit: string | null;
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
  const status = [
    "--no-optional-locks",
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    `--untracked-files=${untracked}`,
  ];
  const { stdout } = gitIn(repository, [
    ...status,
    "--",
    ".",
    `:(exclude,literal)${config.settings["tasks.folder"]}`,
  ]);
  const paths = stdout
    .split("\0")
    .filter(Boolean)
    .map((entry) => entry.slice("XY ".length));
  return { head: head || null, uncommitted: paths.slice(0, UNCOMMITTED_PATHS_MAX) };
}

/**
 * Returns the finished tasks among `tasks` whose work the caller's HEAD lacks. At most `squashChecksMax`
 * commits are checked for a squashed or rebased copy, and the rest count as lacking.
 */
export async function missingWork(
  board: Board,
  repository: Repository | undefined,
  tasks: readonly Task[],
  squashChecksMax = tasks.length,
): Promise<MissingWork[]> {
  if (!repository) return [];
  const wanted = tasks.flatMap((task): MissingWork[] => {
    const line = task.status === "done" && !task.cancelled ? lineOfStatus(board, task) : undefined;
    if (!line?.head) return [];
    const commit = line.uncommitted.length > 0 ? commitMadeAfterDone(repository, line) : line.head;
    // Uncommitted work is not missing for a caller in the very worktree where it was done.
    return commit === null && line.worktree === repository.worktree ? [] : [{ task, line, commit }];
  });
  const commits = [...new Set(wanted.flatMap(({ commit }) => commit ?? []))];
  const absent = await commitsNotInHead(repository, commits, squashChecksMax);
  return wanted.filter(({ commit }) => commit === null || absent.includes(commit));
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
  const finisher =
    worktree && isAbsolute(worktree) && existsSync(worktree) ? findRepository(worktree, {}) : undefined;
  const tips: [Repository, string][] = [[repository, "HEAD"]];
  if (finisher?.commonDir === repository.commonDir)
    tips.unshift([{ ...finisher, env: repository.env }, "HEAD"]);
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

async function commitsNotInHead(
  repository: Repository,
  commits: readonly string[],
  squashChecksMax: number,
): Promise<string[]> {
  if (commits.length === 0) return [];
  const beyondHead = (...flags: string[]) =>
    gitIn(repository, ["rev-list", ...flags, ...commits, "--not", "HEAD", "--"]);
  // rev-list fails if this clone lacks one of the commits. That is rare, so only then is git asked which.
  const listing = beyondHead();
  const unknown = listing.status === 0 ? [] : unknownAmong(repository, commits);
  const { stdout } = listing.status === 0 ? listing : beyondHead("--ignore-missing");
  const unmerged = commits.filter((commit) => stdout.includes(commit));
  const copied = await copiedIntoHead(repository, unmerged.slice(0, squashChecksMax));
  return [...unknown, ...unmerged.filter((commit) => !copied.includes(commit))];
}

function unknownAmong(repository: Repository, commits: readonly string[]): string[] {
  const input = `${commits.join("\n")}\n`;
  const kinds = gitIn(repository, ["cat-file", "--batch-check=%(objecttype)"], input).stdout.split("\n");
  return commits.filter((_, index) => kinds[index] !== "commit");
}

/** Returns the commits whose changes HEAD has in another commit, as after a squash or a rebase. */
async function copiedIntoHead(repository: Repository, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const [{ ScratchGit }, { containsWork }] = await Promise.all([
    import("../../core/git/scratch.ts"),
    import("../../core/git/contains.ts"),
  ]);
  const copied: string[] = [];
  try {
    await ScratchGit.use(repository, async (git) => {
      for (const commit of commits) if (await containsWork(git, "HEAD", commit)) copied.push(commit);
    });
  } catch {
    // This needs a recent git. If it fails, the claim still succeeds, and may name a prerequisite needlessly.
  }
  return copied;
}
