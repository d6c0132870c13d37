// Finds the commit that a rebase, merge, pull or cherry-pick has brought in, for a fix such as "Fixed in
// 67f9c04".
import type { Repository } from "../../../core/git/repository.ts";
import type { IncomingCommit } from "../../../knowledge/model/change.ts";
import { askGit } from "./worktree-git.ts";

const COMMITS_READ_MAX = 200;

/** The newest commit that came in since `base`. Undefined if there is none, or git fails. */
export function mergedCommitSince(
  repository: Repository,
  base: string,
  { source, onto = "HEAD" }: { source?: string; onto?: string },
): IncomingCommit | undefined {
  const range = ["--no-merges", `--max-count=${COMMITS_READ_MAX}`, `${base}..${onto}`];
  const [commit, ...earlier] =
    askGit(repository, ["rev-list", "--topo-order", ...range])
      ?.toString()
      .match(/^\w+/gm) ?? [];
  if (commit === undefined) return undefined;
  return { commit, branch: source, isLastOfSeveral: earlier.length > 0 || undefined };
}
