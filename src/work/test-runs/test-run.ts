// The last run of the tests in each worktree, as the board stores it.
import type { Board } from "../../../coord/board.ts";
import type { Repository } from "../../core/git/repository.ts";
import { worktreeId } from "../../core/git/worktree-id.ts";
import { TEST_RUNS_MAX } from "./limits.ts";
import type { TestedContent } from "./tested-content.ts";

export interface TestRun {
  /** The steps of the command line that ran tests, redacted. */
  command: string;
  /** Null if neither the exit code nor the output showed the result. */
  passed: boolean | null;
  /** When it ended. */
  atMs: number;
  /** Null if files changed before the command line had ended, so that the run was outdated from the start. */
  tested: TestedContent | null;
}

export function saveTestRun(board: Board, checkout: Repository, run: TestRun): void {
  const { atMs, command, passed, tested } = run;
  board.write(() => {
    board.run(
      "INSERT OR REPLACE INTO test_runs (worktree_id, at, command, passed, tested) VALUES (?, ?, ?, ?, ?)",
      worktreeId(board.folder, checkout),
      atMs,
      command,
      passed === null ? null : Number(passed),
      tested && JSON.stringify(tested),
    );
    board.run(
      `DELETE FROM test_runs
       WHERE worktree_id IN (SELECT worktree_id FROM test_runs ORDER BY at DESC LIMIT -1 OFFSET ?)`,
      TEST_RUNS_MAX,
    );
  });
}

export function lastTestRun(board: Board, checkout: Repository): TestRun | undefined {
  const row = board.get<{ atMs: number; command: string; passed: number | null; tested: string | null }>(
    "SELECT at AS atMs, command, passed, tested FROM test_runs WHERE worktree_id = ?",
    worktreeId(board.folder, checkout),
  );
  if (!row) return undefined;
  const passed = row.passed === null ? null : row.passed === 1;
  return { ...row, passed, tested: JSON.parse(row.tested ?? "null") };
}
