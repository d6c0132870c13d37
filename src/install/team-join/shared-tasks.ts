// For `team join`: offers one list of tasks for the team, and brings the board's tasks there.
import { isSharing, stopSharing } from "../../../coord/membership.ts";
import { TASK_STATUSES, taskCount } from "../../../coord/tasks/task.ts";
import type { Context } from "../../core/operations/context.ts";
import { saveSetting } from "../../core/settings/save.ts";
import { plural } from "../../core/text/text.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import { listClient } from "../../work/sharing/connect.ts";
import { followSetting } from "../../work/sharing/setting.ts";

export const taskTotal = ({ board }: Context): number =>
  TASK_STATUSES.reduce((sum, status) => sum + taskCount(board, status), 0);

export function describeSharing(tasks: number): string {
  return (
    `this board's ${plural(tasks, "task")} with their descriptions, logs and plans, and from then on its agents' ` +
    "names, branches, reservations and posts, and their mail to other machines. The setting is yours, and holds " +
    "for every project of yours that has joined a team"
  );
}

/** Call it once the board has moved. Returns whether it shares its tasks now. */
export async function shareTasksIfWanted(
  context: Context,
  connection: KnowledgeConnection,
  { turnsOn }: { turnsOn: boolean },
): Promise<boolean> {
  if (turnsOn)
    saveSetting(context.workspace.config.files.user, "user", "tasks.shared", { kind: "set", text: "true" });
  // The context still has the settings from before the move.
  const workspace = await Workspace.open(context.workspace.caller);
  try {
    const { board } = workspace;
    if (knowledgeLocationOf(workspace).kind !== "embedded") followSetting(workspace, { hasVariables: true });
    else if (isSharing(board)) stopSharing(board);
    if (!isSharing(board)) return false;
    await listClient(workspace, async () => connection, context.reporter).sync();
    return true;
  } finally {
    workspace.close();
  }
}
