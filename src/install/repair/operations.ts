import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { repairBoard } from "./board.ts";
import { repairDatabase } from "./database.ts";

export const repair = defineOperation({
  name: "repair",
  summary: "Move a damaged board or embedded database aside, and fill a new one.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const { workspace, report } = context;
    report.progress("Checking the board");
    const board = await repairBoard(workspace, (message) => context.warn(message));
    report.progress("Checking the knowledge base");
    const database =
      knowledgeLocationOf(workspace).kind === "embedded"
        ? await repairDatabase(workspace, report.progress)
        : null;
    try {
      if (board || database) await context.synced();
    } catch (error) {
      if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
      context.warn(`Fixes return with the next sync. ${error.message} ${error.next}`);
    }
    return { board, database };
  },
});
