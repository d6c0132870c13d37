// Records a command line that ran tests, for the worktree in which they ran. Hooks and `waysign run` call it.
import { existsSync } from "node:fs";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { homeFolder } from "../../core/files/paths.ts";
import { findRepository, type Repository } from "../../core/git/repository.ts";
import { COMMAND_CHARS_MAX } from "../../core/limits.ts";
import { clip } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { shellSteps } from "../../fingerprint/classification/cached-steps.ts";
import { classify } from "../../fingerprint/classification/classify.ts";
import { foldersOf } from "../../fingerprint/classification/folders.ts";
import type { ShellStep } from "../../fingerprint/classification/shell.ts";
import { isTestRun } from "../../fingerprint/classification/test-commands.ts";
import { redactCommand } from "../../fingerprint/redact-command.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import { effectOf, type StepEffect } from "../../fixes/learning/commands/effects.ts";
import { testsPassed } from "./outcome.ts";
import { covers } from "./scope.ts";
import { lastTestRun, saveTestRun } from "./test-run.ts";
import { contentNow, isTouchedSince, statusIfQuick, type TestedContent } from "./tested-content.ts";

const LEAVES_FILES: readonly StepEffect[] = ["none", "checks"];
/** A build or a script seldom writes a tracked file, so the files' times decide whether it has. */
const MAY_LEAVE_FILES: readonly StepEffect[] = [...LEAVES_FILES, "changes", "unknown"];

export interface TestRunTiming {
  /** When the command line started, if that is known. */
  beganAtMs?: number;
  /** The agent has edited files while the command ran in the background. */
  isOutdated?: boolean;
}

/** Does nothing if the line ran no tests in this repository, or was interrupted. */
export async function recordTestRun(
  workspace: Workspace,
  result: CommandResult & { command: string },
  timing: TestRunTiming,
): Promise<void> {
  const { board, redact } = workspace;
  const steps = shellSteps(result.command);
  const places = testsByWorktree(workspace, steps, result.cwd ?? workspace.caller.cwd);
  if (places.length === 0 || classify(steps, result.exitCode, result.output) === "interrupted") return;
  const outcome = await testsPassed(steps, result);
  // A failure in a line that tests several worktrees could be that of any of them.
  const passed = places.length > 1 ? outcome || null : outcome;

  for (const { repository, tests } of places) {
    const last = lastTestRun(board, repository);
    // In `waysign run -- npm test | tail -1`, `run` has recorded the result that the hook cannot see.
    if (passed === null && (last?.atMs ?? 0) >= (timing.beganAtMs ?? Number.POSITIVE_INFINITY)) continue;
    const line = tests.map(({ words }) => redactCommand(words.join(" "), redact)).join(" && ");
    const command = clip(line, COMMAND_CHARS_MAX);
    if (last?.passed === false && !settlesFailure(command, passed, last.command)) continue;
    const run = {
      command,
      passed,
      atMs: board.runtime.clock.now().wallMs,
      tested: contentTested(workspace, repository, steps, timing),
    };
    ifWritable(() => saveTestRun(board, repository, run));
  }
}

/**
 * Whether a run says what has become of tests that failed. One of fewer tests does not, and nor does one
 * whose result is unknown. Without this, a single passing test would make a broken worktree ready.
 */
function settlesFailure(command: string, passed: boolean | null, failedCommand: string): boolean {
  return passed !== null && covers(shellSteps(command), shellSteps(failedCommand));
}

/** Groups the steps that run tests by their worktree, which `cd` or a flag such as `-C` may have changed. */
function testsByWorktree(
  { caller: { env }, repository: own }: Workspace,
  steps: readonly ShellStep[],
  cwd: string,
): { repository: Repository; tests: ShellStep[] }[] {
  const expand = (arg: string): string => arg.replace(/^~(?=\/|$)/, () => homeFolder(env));
  const folders = foldersOf(
    steps.map((step) => ({ ...step, args: step.args.map(expand) })),
    cwd,
  );
  const places = new Map<string, { repository: Repository; tests: ShellStep[] }>();
  for (const [index, step] of steps.entries()) {
    // A folder that does not exist was mistyped, or is named by a variable, as in `cd "$TREE"`.
    const folder = folders[index] ?? cwd;
    const found = isTestRun(step) && existsSync(folder) ? findRepository(folder, {}) : undefined;
    if (!found || found.commonDir !== own?.commonDir) continue;
    const tests = [...(places.get(found.gitDir)?.tests ?? []), step];
    places.set(found.gitDir, { repository: { ...found, env }, tests });
  }
  return [...places.values()];
}

/** The worktree is seen only after the line has ended. Returns null if that may not be what the tests saw. */
function contentTested(
  { config }: Workspace,
  repository: Repository,
  steps: readonly ShellStep[],
  { beganAtMs, isOutdated }: TestRunTiming,
): TestedContent | null {
  const later = steps.slice(steps.findLastIndex(isTestRun) + 1).map(effectOf);
  if (isOutdated || !later.every((effect) => MAY_LEAVE_FILES.includes(effect))) return null;
  const checkout = { repository, tasksFolder: config.settings["tasks.folder"] };
  const status = statusIfQuick(repository);
  // What was written during the line is harmless only if it came before the tests, as in
  // `sed -i … && npm test`, or is a commit after them.
  const mayExplainWrites =
    steps.some((step) => !isTestRun(step) && effectOf(step) !== "none") &&
    later.every((effect) => LEAVES_FILES.includes(effect));
  if (!mayExplainWrites && beganAtMs !== undefined && isTouchedSince(checkout, status, beganAtMs))
    return null;
  return contentNow(checkout, status);
}
