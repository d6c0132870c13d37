import { projectIdFor } from "../knowledge/project-names.ts";
import { projectName } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { syncState } from "./state.ts";

/** Before its first sync, the id that a project of this name would get. */
export function presumedProjectId(workspace: Workspace): string {
  return syncState.read(workspace.board)?.projectId ?? projectIdFor(projectName(workspace));
}
