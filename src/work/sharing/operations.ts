import { isSharing, stopSharing } from "../../../coord/membership.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { syncFixes } from "../../fixes/operations/sync.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { openTaskList } from "./open-list.ts";
import { sharingView } from "./views.ts";

export const sync = defineOperation({
  ...syncFixes,
  summary: "Send the outbox, and fetch fixes and shared tasks now.",
  async run(context: KnowledgeContext, input) {
    const synced = await syncFixes.run(context, input);
    await syncTasks(context);
    return { ...synced, shared_tasks: sharingView(context.board) };
  },
});

/** Call it after the board has synced, and so may have moved to another knowledge base. */
export async function syncTasks(context: KnowledgeContext): Promise<void> {
  const { board, workspace } = context;
  if (isSharing(board) && knowledgeLocationOf(workspace).kind === "embedded") stopSharing(board);
  await (await openTaskList(context)).sync();
}
