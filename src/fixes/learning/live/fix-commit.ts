import type { Repository } from "../../../core/git/repository.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";
import { filesInDiff, hashOfLine } from "../changes/file-change.ts";
import { askGit } from "./worktree-git.ts";

const COMMITS_READ_MAX = 30;

/**
 * Finds the commit that contains a patch, so that a notice can name it: the first on the fix's branch that
 * has all of the patch's changed lines.
 */
export function commitHolding(
  repository: Repository,
  { change, branch }: Fix,
  redact: Redact,
): string | undefined {
  if (!change?.base || !branch || change.marks.length === 0) return undefined;
  const range = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`, `^${change.base}`];
  const form = [
    "--format=%x00%h",
    "--patch",
    "--unified=0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--src-prefix=a/",
    "--dst-prefix=b/",
  ];
  const query = [
    "log",
    ...form,
    "--reverse",
    "--ignore-missing",
    `--max-count=${COMMITS_READ_MAX}`,
    ...range,
    "--",
    ...change.files,
  ];
  const commits = askGit(repository, query)?.toString().split("\0") ?? [];
  const holding = commits.find((commit) => {
    const changed = new Set(
      filesInDiff(redact(commit)).flatMap(({ path, lines }) => lines.map((line) => hashOfLine(path, line))),
    );
    return change.marks.every((mark) => changed.has(mark));
  });
  return holding?.split("\n", 1)[0];
}
