// Asks git which files of the caller's repository are tracked or ignored. A transcript does not say, and the
// other projects in a replay have no repository that is asked.

import { BoundedMap } from "../../../hooks/shared/transcript-rows.ts";
import { gitIn, type Repository } from "../../core/git/repository.ts";

export interface OwnFiles {
  isIgnored(path: string): boolean;
  isTracked(path: string): boolean;
}

export function ownFilesOf(repository: Repository): OwnFiles {
  const ignored = new BoundedMap<boolean>();
  let tracked: Set<string> | undefined;
  function isTracked(path: string): boolean {
    tracked ??= new Set(gitIn(repository, ["ls-files", "-z"]).stdout.split("\0"));
    return tracked.has(path);
  }
  function isIgnored(path: string): boolean {
    const answer =
      ignored.get(path) ??
      (!isTracked(path) && gitIn(repository, ["check-ignore", "--quiet", "--", path]).status === 0);
    ignored.set(path, answer);
    return answer;
  }
  return { isIgnored, isTracked };
}
