// The `ChangeTracker` of a real worktree, which asks git and reads files. In a worktree that is too large for
// `git status`, it falls back on the files that hooks saw being edited.

import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { ifWritable } from "../../../../coord/sqlite/fault.ts";
import type { Repository } from "../../../core/git/repository.ts";
import { isIgnoredPath } from "../../../core/settings/ignored-paths.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { BASELINE } from "../../limits.ts";
import { TOO_LARGE_REMEMBERED_MS } from "../limits.ts";
import type { ChangeTracker } from "../worktree.ts";
import { type Baseline, compareWithBaseline, extendBaseline, takeBaseline } from "./baseline.ts";
import { CLOCK_LAG_MS, IS_INCIDENTAL, isWrittenWithin, statsOf } from "./file-state.ts";
import { type GitStatus, hasLargeIndex, ignoredEntries, statusOf } from "./worktree-git.ts";

/** When `git status` last failed or timed out in this repository. */
const tooLargeAt = defineFact<number>("too_large_at");

export function createChangeTracker(
  workspace: Workspace,
  edited: readonly string[] | undefined,
): ChangeTracker {
  const repository = workspace.requireRepository();
  const access = {
    repository,
    redact: workspace.redact,
    isIgnored: (path: string) => isIgnoredPath(workspace.config, path),
  };
  let cached: { status: GitStatus | undefined } | undefined;
  function status(): GitStatus | undefined {
    cached ??= { status: wholeStatus(workspace.board, repository) };
    return cached.status;
  }

  /** The status of only those files that hooks saw being edited. That is fast in a repository of any size. */
  function statusOfEdits(baseline?: Baseline): GitStatus | undefined {
    const saved = [
      ...(baseline?.lacks === "unedited" ? baseline.files : []),
      ...(baseline?.beforeEdits ?? []),
    ];
    return edited && statusOf(repository, [...new Set([...edited, ...saved.map(([name]) => name)])]);
  }

  return {
    takeBaseline(failedAtMs) {
      const now = status() ?? statusOfEdits();
      if (!now) return "too_large";
      const baseline = takeBaseline(access, now, failedAtMs);
      if (!baseline) return "changed_early";
      const uncommitted = now.within ? undefined : now.paths;
      return {
        json: JSON.stringify(baseline),
        uncommitted,
        head: now.head,
        isPartial: baseline.lacks !== undefined,
      };
    },

    extendBaseline: (json, paths, failedAtMs) =>
      JSON.stringify(extendBaseline(access, JSON.parse(json) as Baseline, paths, failedAtMs)),

    changesSince(json, episode, beganAtMs) {
      const baseline = JSON.parse(json) as Baseline;
      const whole = baseline.lacks === "unedited" ? undefined : status();
      // Hooks do not see edits made through the shell. If there were any, the fallback would give an
      // incomplete patch, so it is not used.
      const now = whole ?? (episode.hasShellEdits ? undefined : statusOfEdits(baseline));
      return now ? compareWithBaseline(access, baseline, now, episode, beganAtMs) : "too_large";
    },

    writtenSince(sinceMs) {
      const [fromMs, toMs] = [sinceMs - CLOCK_LAG_MS, Date.now()];
      const isNew = (path: string): boolean => (statsOf(access, path)?.birthtimeMs ?? 0) > fromMs;
      const files = [...(status()?.paths.keys() ?? [])].filter((path) =>
        isWrittenWithin(statsOf(access, path), fromMs, toMs),
      );
      const made = ((status() && ignoredEntries(repository)) ?? []).filter(
        (path) => isNew(path) && !IS_INCIDENTAL.test(path),
      );
      return {
        files: files.map(access.redact),
        made: made.map((path) => access.redact(path.replace(/\/$/, ""))),
      };
    },
  };
}

/**
 * The status of the whole worktree, or undefined if that is too large. A timeout is remembered, so that
 * agents do not wait for it at every failure.
 */
function wholeStatus(board: Board, repository: Repository): GitStatus | undefined {
  if (hasLargeIndex(repository)) return undefined;
  if (Math.abs(Date.now() - (tooLargeAt.read(board) ?? 0)) < TOO_LARGE_REMEMBERED_MS) return undefined;
  const status = statusOf(repository);
  if (!status) ifWritable(() => tooLargeAt.write(board, Date.now()));
  const tracked = [...(status?.paths.values() ?? [])].filter((isUntracked) => !isUntracked);
  return status && status.paths.size <= BASELINE.filesListed && tracked.length <= BASELINE.files
    ? status
    : undefined;
}
