// Records and ends pre-existing failures: those that happen without an agent's own changes. Other agents that
// hit one are told "Not your change".

import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import type { ShellStep } from "../../fingerprint/classification/shell.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { failureOnBoard } from "../board-copy/failures/failures.ts";
import { preexistingUnder, preexistingWith } from "../board-copy/failures/preexisting.ts";
import { emit, sourceOf } from "../recording/emit.ts";
import { isAbout, isNamedBy } from "./changes/relevant-files.ts";
import { runsTests } from "./commands/effects.ts";
import { failingRunOf } from "./commands/failing-run.ts";
import { type FinishedLine, passingStep } from "./commands/rerun.ts";
import { type LineContext, readShellLine } from "./commands/shell-line.ts";
import type { AgentContext, UncommittedPaths } from "./worktree.ts";

/**
 * Whether tests failed although no tracked file was changed. An untracked file counts as a change only if the
 * failure names it.
 */
export function failsOnCleanTree(
  failure: Failure,
  steps: readonly ShellStep[],
  uncommitted: UncommittedPaths,
): boolean {
  const isOfTests =
    failure.category === "test" || (failure.category === "exception" && steps.some(runsTests));
  return (
    isOfTests &&
    uncommitted !== undefined &&
    [...uncommitted].every(([path, isUntracked]) => isUntracked && !isNamedBy(failure, path))
  );
}

/**
 * Records a failure as pre-existing. Causes about a missing file, module or program are left out: they call
 * for a set-up step, and "Not your change" would not help.
 */
export function recordPreexisting(
  { board, agent, worktree }: AgentContext,
  { fingerprint, causes = [] }: Failure,
  commit = worktree?.head(),
): void {
  const keys = [
    ...new Set(causes.filter(({ missing }) => !missing || missing.what === "variable").map(({ key }) => key)),
  ];
  if (keys.length === 0) return;
  emit(board, {
    kind: "preexisting",
    payload: {
      ...sourceOf(agent, board.runtime.clock.now().wallMs),
      fingerprint,
      keys,
      commit,
    },
  });
}

/**
 * The causes of this failure that are known to be pre-existing and that apply to this worktree. The worktree
 * must have the commit at which a cause was seen, since that may be another agent's own. It must also not
 * have changed the files that the error names, since it may have broken them in a new way.
 */
export function inheritedCauses(
  { board, worktree }: Pick<AgentContext, "board" | "worktree">,
  failure: Failure,
): ReturnType<typeof preexistingWith> {
  const seen = preexistingWith(board, exactKeysOf(failure));
  const commits = [...new Set(seen.map(({ commit }) => commit))].filter(
    (commit) =>
      !commit ||
      !worktree ||
      (worktree.hasCommit(commit) && worktree.changedSince(commit)?.every((path) => !isAbout(failure, path))),
  );
  return seen.filter(({ commit }) => commits.includes(commit));
}

/**
 * Ends the pre-existing failures that have any of these causes. An event with no keys means that one has
 * ended.
 */
export function endPreexisting({ board, agent }: AgentContext, keys: readonly string[]): void {
  const source = sourceOf(agent, board.runtime.clock.now().wallMs);
  for (const fingerprint of new Set(preexistingWith(board, keys).map((one) => one.fingerprint)))
    emit(board, { kind: "preexisting", payload: { ...source, fingerprint, keys: [] } });
}

/**
 * Ends the pre-existing failures whose command has just passed. This needs no episode: once the base branch
 * is fixed, the test passes for agents that never saw it fail.
 */
export function endPassedPreexisting(
  context: AgentContext,
  ended: FinishedLine,
  lineContext: LineContext,
): void {
  for (const fingerprint of preexistingUnder(context.board, ended.command)) {
    const { failure, command } = failureOnBoard(context.board, fingerprint)?.sighting ?? {};
    const run =
      failure && command && failingRunOf(readShellLine(command, lineContext), failure, failure.excerpt);
    if (run && passingStep(ended, run, failure)) endPreexisting(context, exactKeysOf(failure));
  }
}
