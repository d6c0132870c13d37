// Chooses the list of tasks for an operation. The code for the team's is loaded only on a board that shares.

import type { Board } from "../../../coord/board.ts";
import { defineFact } from "../../../coord/facts.ts";
import { isSharing } from "../../../coord/membership.ts";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import type { Context } from "../../core/operations/context.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { applySetting, type SettingOptions } from "./setting.ts";
import type { TaskList } from "./task-list.ts";

/** For an operation that changes tasks, which is also the moment at which sharing can be turned off. */
export function openTaskList(context: KnowledgeContext): Promise<TaskList> {
  return open(context, { hasVariables: context.workspace.caller.tool?.kind !== "waysign" });
}

/** For an operation that only reads. */
export async function refreshTasks(context: KnowledgeContext): Promise<void> {
  await (await open(context, { hasVariables: false })).refresh();
}

async function open(context: KnowledgeContext, options: SettingOptions): Promise<TaskList> {
  const { board } = context;
  ifWritable(() => {
    applySetting(context, options);
    mentionTeamsList(context);
  });
  if (!isSharing(board)) return ownList(board);
  const { sharedList } = await import("./shared-list.ts");
  return sharedList(context);
}

export function ownList(board: Board): TaskList {
  return {
    board,
    refresh: async () => {},
    sync: async () => {},
    change: async (rule, followUp) =>
      board.write(() => {
        const result = rule();
        followUp?.(result);
        return result;
      }),
    changeAsHolder: async (_agent, _number, rule) => board.write(rule),
    claim: async (rule) => board.write(rule),
  };
}

export const HOW_TO_JOIN_IN =
  "A person joins with `waysign config set tasks.shared true`, which sends this board's tasks to the team.";

/** The project for which the board has been told that its team shares tasks. */
const toldOfList = defineFact<string>("told of shared tasks");

/** Tells a board that has not joined in, once, that its team has. */
function mentionTeamsList(context: Context): void {
  const { board } = context;
  const { hasSharedTasks, projectId = "" } = syncState.read(board) ?? {};
  if (!hasSharedTasks || toldOfList.read(board) === projectId) return;
  if (isSharing(board)) {
    toldOfList.write(board, projectId);
    return;
  }
  context.warn(
    `Your team keeps one list of tasks for this project, and this board has not joined in, so its claims do not hold against theirs. ${HOW_TO_JOIN_IN}`,
  );
  context.afterDelivery(() => toldOfList.write(board, projectId));
}
