// This is on the path of every failure, also in a project without playbooks.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { insideWorktree } from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { packageCopy } from "../../fixes/board-copy/packages.ts";

/** Undefined where there is none, as for a caller over HTTP. */
export function playbookFolder(workspace: Workspace): string | undefined {
  const { repository, config } = workspace;
  const setting = config.settings["playbooks.folder"];
  return repository && existsSync(join(repository.worktree, setting))
    ? insideWorktree(workspace, setting)
    : undefined;
}

export function hasGuidance(workspace: Workspace): boolean {
  return playbookFolder(workspace) !== undefined || Boolean(packageCopy.read(workspace.board)?.digest);
}
