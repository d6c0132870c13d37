import type { Repository } from "../../base/git/repository.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import { askGit } from "./worktree-git.ts";

/** The commit on its branch that brought its change, as far as this clone can see. That often comes after the pass. */
export function commitOf(repository: Repository, { change, branch }: Fix): string | undefined {
  if (!change?.base || !branch || change.files.length === 0) return undefined;
  const lines = change.diff?.match(/^\+(?!\+\+ ).*\w.*/gm) ?? [];
  // A line with a mask in it is in no commit.
  const [line] = lines.filter((one) => !/<[\w-]+>|…/.test(one)).sort((a, b) => b.length - a.length);
  const search = line ? [`-S${line.slice(1).trim()}`] : [];
  const tips = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  const query = [
    "log",
    "--format=%h",
    "--reverse",
    "--ignore-missing",
    "--no-textconv",
    ...search,
    ...tips,
    `^${change.base}`,
  ];
  return /^[0-9a-f]+/.exec(askGit(repository, [...query, "--", ...change.files])?.toString() ?? "")?.[0];
}
