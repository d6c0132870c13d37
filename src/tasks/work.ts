// Done is not merged: where a finished task's work is, and whether the caller has it.
import type { Board } from "../../coord/board.ts";
import { type LogLine, lineOfStatus, type Work } from "../../coord/tasks/log.ts";
import type { Task } from "../../coord/tasks/task.ts";
import { gitIn, type Repository } from "../base/git/repository.ts";
import { PREREQUISITE_CHECKS } from "../base/limits.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface MissingWork {
  task: Task;
  line: LogLine;
  /** The commit to merge. Null while the work is in no commit. */
  commit: string | null;
}

export function currentWork({ repository, config }: Workspace): Work | undefined {
  if (!repository) return undefined;
  const status = [
    "--no-optional-locks",
    "status",
    "--porcelain=v2",
    "--branch",
    "--no-ahead-behind",
    "--untracked-files=normal",
  ];
  const { stdout } = gitIn(repository, [
    ...status,
    "--",
    ".",
    `:(exclude,literal)${config.settings["tasks.folder"]}`,
  ]);
  return {
    head: /^# branch\.oid ([0-9a-f]+)$/m.exec(stdout)?.[1] ?? null,
    uncommitted: /^[^#]/m.test(stdout.trim()),
  };
}

/** Those of the finished `tasks` whose work the caller's HEAD lacks. */
export async function missingWork(
  board: Board,
  repository: Repository | undefined,
  tasks: readonly Task[],
): Promise<MissingWork[]> {
  if (!repository) return [];
  const wanted = tasks.flatMap((task): MissingWork[] => {
    const line = task.status === "done" && !task.cancelled ? lineOfStatus(board, task) : undefined;
    if (!line?.head) return [];
    const commit = line.uncommitted ? commitAfter(repository, line) : line.head;
    // Work that was never committed is still in the worktree where it was done.
    return commit === null && line.worktree === repository.worktree ? [] : [{ task, line, commit }];
  });
  const absent = await commitsNotInHead(repository, [
    ...new Set(wanted.flatMap(({ commit }) => commit ?? [])),
  ]);
  return wanted.filter(({ commit }) => commit === null || absent.includes(commit));
}

/** Agents often say `done` first and commit afterwards, so the work is in the branch's next commit. */
function commitAfter(repository: Repository, { head, branch }: LogLine): string | null {
  const range = `${head}..refs/heads/${branch}`;
  const { status, stdout } = gitIn(repository, ["rev-list", "--first-parent", "--reverse", range, "--"]);
  // With the branch deleted, its last known commit is all that there is to go by.
  return status === 0 ? stdout.split("\n")[0] || null : head;
}

async function commitsNotInHead(repository: Repository, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const input = `${commits.join("\n")}\n`;
  const kinds = gitIn(repository, ["cat-file", "--batch-check=%(objecttype)"], input).stdout.split("\n");
  const unknown = commits.filter((_, index) => kinds[index] !== "commit");
  const known = commits.filter((commit) => !unknown.includes(commit));
  const beyondHead = gitIn(repository, [
    "rev-list",
    "--ignore-missing",
    ...known,
    "--not",
    "HEAD",
    "--",
  ]).stdout;
  const unmerged = known.filter((commit) => beyondHead.includes(commit));
  const copied = await copiedIntoHead(repository, unmerged.slice(0, PREREQUISITE_CHECKS.squashes));
  return [...unknown, ...unmerged.filter((commit) => !copied.includes(commit))];
}

/** After a squash or a rebase, HEAD has the work and not the commit. */
async function copiedIntoHead(repository: Repository, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const [{ ScratchGit }, { containsWork }] = await Promise.all([
    import("../base/git/scratch.ts"),
    import("../base/git/contains.ts"),
  ]);
  const copied: string[] = [];
  try {
    await ScratchGit.use(repository, async (git) => {
      for (const commit of commits) if (await containsWork(git, "HEAD", commit)) copied.push(commit);
    });
  } catch {
    // With an old git, the claim goes ahead and names one prerequisite too many.
  }
  return copied;
}
