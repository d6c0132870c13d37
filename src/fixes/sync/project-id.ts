import { projectName } from "../../core/workspace/project.ts";
import { projectIdFor } from "../../core/workspace/project-names.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { syncState } from "../../knowledge/sync-state.ts";

/**
 * The project's id. Before the first sync, it is the id that the knowledge base would give a project of this
 * name.
 */
export function presumedProjectId(workspace: Workspace): string {
  return syncState.read(workspace.board)?.projectId ?? projectIdFor(projectName(workspace));
}
