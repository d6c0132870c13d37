import type { Repository } from "../../core/git/repository.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { lastTestRun } from "./test-run.ts";
import { stillHolds, type WorktreeState } from "./tested-content.ts";

/** A worktree's last test run as it appears in JSON output. */
export interface TestRunView {
  command: string;
  /** Null if neither the exit code nor the output showed the result. */
  passed: boolean | null;
  at: string;
  /** Whether the worktree still holds what was tested. Null if that cannot be known. */
  current: boolean | null;
}

export function lastTestRunView(
  { board, config }: Workspace,
  repository: Repository,
  now: WorktreeState,
): TestRunView | null {
  const run = lastTestRun(board, repository);
  if (!run) return null;
  const { command, passed, atMs, tested } = run;
  const checkout = { repository, tasksFolder: config.settings["tasks.folder"] };
  return {
    command,
    passed,
    at: isoTime(atMs),
    current: tested ? stillHolds(checkout, tested, atMs, now) : false,
  };
}
