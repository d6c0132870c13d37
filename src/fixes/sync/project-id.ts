import { projectName } from "../../core/workspace/project.ts";
import { projectIdFor } from "../../core/workspace/project-names.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { syncState } from "../../knowledge/sync-state.ts";

/** Before its first sync, the id that a project of this name would get. */
export function presumedProjectId(workspace: Workspace): string {
  return syncState.read(workspace.board)?.projectId ?? projectIdFor(projectName(workspace));
}
