// When a failure is not its agent's doing, and when that ends.

import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import type { Step } from "../../fingerprint/classification/shell.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { emit, sourceOf } from "../board-copy/emit.ts";
import { failureOnBoard } from "../board-copy/failures/failures.ts";
import { preexistingUnder, preexistingWith } from "../board-copy/failures/preexisting.ts";
import { isAbout, isNamedBy } from "./changes/cure.ts";
import { runsTests } from "./commands/effects.ts";
import { failingRunOf } from "./commands/failing-run.ts";
import type { Place } from "./commands/line.ts";
import { readLine } from "./commands/line.ts";
import type { Ended } from "./commands/rerun.ts";
import { passingStep } from "./commands/rerun.ts";
import type { AgentContext, Uncommitted } from "./worktree.ts";

/** Tests fail, and no tracked file is changed. An untracked one matters only where the failure names it. */
export function failsOnCleanTree(
  failure: Failure,
  steps: readonly Step[],
  uncommitted: Uncommitted,
): boolean {
  const isOfTests =
    failure.category === "test" || (failure.category === "exception" && steps.some(runsTests));
  return (
    isOfTests &&
    uncommitted !== undefined &&
    [...uncommitted].every(([path, isUntracked]) => isUntracked && !isNamedBy(failure, path))
  );
}

/** What a worktree lacks is a matter of set-up, of which "not your change" would say nothing useful. */
export function notePreexisting(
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
      ...sourceOf(agent, board.surroundings.clock.now().wallMs),
      fingerprint,
      keys,
      commit,
    },
  });
}

/**
 * Those of a failure's causes that this worktree has inherited. The commit at which one failed may be another
 * agent's own, which the reader lacks. And whoever has edited the code that fails may have broken it anew.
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
      (worktree.hasCommit(commit) && !worktree.changedSince(commit).some((path) => isAbout(failure, path))),
  );
  return seen.filter(({ commit }) => commits.includes(commit));
}

export function endPreexisting({ board, agent }: AgentContext, keys: readonly string[]): void {
  const source = sourceOf(agent, board.surroundings.clock.now().wallMs);
  for (const fingerprint of new Set(preexistingWith(board, keys).map((one) => one.fingerprint)))
    emit(board, { kind: "preexisting", payload: { ...source, fingerprint, keys: [] } });
}

/** The test has passed for an agent that never saw it fail, as happens once the base branch is mended. */
export function endPassedPreexisting(context: AgentContext, ended: Ended, place: Place): void {
  for (const fingerprint of preexistingUnder(context.board, ended.command)) {
    const { failure, command } = failureOnBoard(context.board, fingerprint)?.sighting ?? {};
    const run = failure && command && failingRunOf(readLine(command, place), failure, failure.excerpt);
    if (run && passingStep(ended, run, failure)) endPreexisting(context, exactKeysOf(failure));
  }
}
