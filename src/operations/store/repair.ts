import * as z from "zod/mini";
import { WaysignError } from "../../base/errors.ts";
import { repairBoard } from "../../repair/board.ts";
import { repairDatabase } from "../../repair/database.ts";
import { baseOf } from "../../workspace/base.ts";
import { defineOperation } from "../operation.ts";

export const repair = defineOperation({
  name: "repair",
  summary: "Move a damaged board or embedded database aside, and fill a new one.",
  input: z.object({}),
  async run(context) {
    const { workspace, report } = context;
    report.progress("Checking the board");
    const board = await repairBoard(workspace, (message) => context.warn(message));
    report.progress("Checking the knowledge base");
    const database =
      baseOf(workspace).kind === "embedded" ? await repairDatabase(workspace, report.progress) : null;
    try {
      if (board || database) await context.synced();
    } catch (error) {
      if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
      context.warn(`Fixes return with the next sync. ${error.message} ${error.next}`);
    }
    return { board, database };
  },
});
