// Ignored files are in no fix. Of a replayed project, only the caller's own can still be asked about them.

import { Recent } from "../../hooks/shared/rows.ts";
import { gitIn, type Repository } from "../base/git/repository.ts";

export function unversionedIn(
  repository: Repository | undefined,
  own: string | undefined,
): (project: string, path: string) => boolean {
  const answers = new Recent<boolean>();
  return (project, path) => {
    if (!repository || project !== own) return false;
    const answer =
      answers.get(path) ?? gitIn(repository, ["check-ignore", "--quiet", "--", path]).status === 0;
    answers.set(path, answer);
    return answer;
  };
}
