// The `Worktree` of a running agent, backed by git and the file system. `replay` has another, backed by a
// transcript.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../../../coord/agents/agent.ts";
import { readFileEnd } from "../../../../hooks/shared/file-end.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { BASELINE } from "../../limits.ts";
import { presumedProjectId } from "../../sync/project-id.ts";
import type { AgentContext, Worktree } from "../worktree.ts";
import { commitHolding } from "./fix-commit.ts";
import { askGit, changedSince, isTracked } from "./worktree-git.ts";

export function agentContextOf(workspace: Workspace, agent: Agent): AgentContext {
  const { board, config } = workspace;
  return {
    board,
    agent,
    settings: config.settings,
    worktree: worktreeOf(workspace),
    projectId: () => presumedProjectId(workspace),
  };
}

export function worktreeOf(workspace: Workspace): Worktree | undefined {
  const { repository, redact } = workspace;
  if (!repository) return undefined;
  // A fix's paths may come from another machine, so any path that leads out of the worktree is refused.
  const inside = (path: string): string | undefined => {
    const absolute = join(repository.worktree, path);
    return pathWithin(repository.worktree, absolute) ? absolute : undefined;
  };
  return {
    root: repository.worktree,
    has: (path) => existsSync(inside(path) ?? ""),
    isTracked: (path) => inside(path) !== undefined && isTracked(repository, path),
    linesOf(path) {
      const text = readFileEnd(inside(path), BASELINE.fileBytes) ?? "";
      return { lines: text.split("\n"), isWhole: Buffer.byteLength(text) < BASELINE.fileBytes };
    },
    head: () => askGit(repository, ["rev-parse", "--verify", "HEAD"])?.toString().trim(),
    changedSince: (commit) => changedSince(repository, commit),
    hasCommit: (id) => askGit(repository, ["merge-base", "--is-ancestor", id, "HEAD"]) !== undefined,
    commitHolding: (fix) => commitHolding(repository, fix, redact),
    changeTracker: async (edited) =>
      (await import("./change-tracker.ts")).createChangeTracker(workspace, edited),
  };
}
