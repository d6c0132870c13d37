import * as z from "zod/mini";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { liveAgents, recordScan } from "./announce.ts";
import { conflictView } from "./views.ts";

export const conflicts = defineOperation({
  name: "conflicts",
  summary: "List the files that would conflict in a merge, uncommitted work included.",
  input: z.object({}),
  async run(context) {
    const repository = context.workspace.requireRepository();
    const { ScratchGit, sweepScratchFolders } = await import("../../core/git/scratch.ts");
    const { scan } = await import("./scan.ts");
    const { surveyWorktrees } = await import("./survey.ts");
    const { progress } = context.report;
    context.heartbeatIfRegistered();
    sweepScratchFolders();
    const found = await ScratchGit.use(repository, async (git) =>
      scan(await surveyWorktrees(context.workspace, git, progress), progress),
    );
    const { board } = context;
    ifWritable(() => recordScan(board, found));
    for (const warning of found.warnings) context.warn(warning);
    const agents = liveAgents(board);
    return { conflicts: found.conflicts.map((conflict) => conflictView(conflict, agents)) };
  },
});
