// Tests whether a project has playbooks at all. Every failure runs this, so it must stay cheap to load.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { insideWorktree } from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { packageCopy } from "../../fixes/board-copy/package-copy.ts";

/**
 * Undefined if the worktree has no playbook folder, or if there is no worktree, as for a caller over HTTP.
 */
export function playbookFolder(workspace: Workspace): string | undefined {
  const { repository, config } = workspace;
  const setting = config.settings["playbooks.folder"];
  return repository && existsSync(join(repository.worktree, setting))
    ? insideWorktree(workspace, setting)
    : undefined;
}

/** Whether there is anything to match a failure against: a playbook folder, or packages on the board. */
export function hasGuidance(workspace: Workspace): boolean {
  return playbookFolder(workspace) !== undefined || Boolean(packageCopy.read(workspace.board)?.digest);
}
