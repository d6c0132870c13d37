// What has changed in an agent's worktree, as git and the files tell.

import { isIgnoredPath } from "../../config/ignored-paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Witness } from "../worktree.ts";
import type { Baseline } from "./baseline.ts";
import { compare, takeBaseline } from "./baseline.ts";
import { CLOCK_LAG_MS, IS_INCIDENTAL, isWrittenWithin, statsOf } from "./file-state.ts";
import type { Status } from "./worktree-git.ts";
import { ignoredEntries, statusOf } from "./worktree-git.ts";

export function witnessOf(workspace: Workspace): Witness {
  const repository = workspace.requireRepository();
  const scene = {
    repository,
    redact: workspace.redact,
    isIgnored: (path: string) => isIgnoredPath(workspace.config, path),
  };
  let asked: { status: Status | undefined } | undefined;
  function status(): Status | undefined {
    asked ??= { status: statusOf(repository) };
    return asked.status;
  }

  return {
    takeBaseline(failedAtMs) {
      const now = status();
      const baseline = now && takeBaseline(scene, now, failedAtMs);
      return baseline && { json: JSON.stringify(baseline), uncommitted: now.paths, head: now.head };
    },
    changesSince(json, episode, beganAtMs) {
      const now = status();
      return now && compare(scene, JSON.parse(json) as Baseline, now, episode, beganAtMs);
    },
    writtenSince(sinceMs) {
      const [fromMs, toMs] = [sinceMs - CLOCK_LAG_MS, Date.now()];
      const isNew = (path: string): boolean => (statsOf(scene, path)?.birthtimeMs ?? 0) > fromMs;
      const files = [...(status()?.paths.keys() ?? [])].filter((path) =>
        isWrittenWithin(statsOf(scene, path), fromMs, toMs),
      );
      const made = (ignoredEntries(repository) ?? []).filter(
        (path) => isNew(path) && !IS_INCIDENTAL.test(path),
      );
      return {
        files: files.map(scene.redact),
        made: made.map((path) => scene.redact(path.replace(/\/$/, ""))),
      };
    },
  };
}
