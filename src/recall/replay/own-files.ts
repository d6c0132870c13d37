// Of a replayed project, only the caller's own can still be asked about its files.

import { Recent } from "../../../hooks/shared/transcript-rows.ts";
import type { Repository } from "../../core/git/repository.ts";
import { gitIn } from "../../core/git/repository.ts";

export interface OwnFiles {
  isIgnored(path: string): boolean;
  isTracked(path: string): boolean;
}

export function ownFilesOf(repository: Repository): OwnFiles {
  const ignored = new Recent<boolean>();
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
