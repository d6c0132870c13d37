import * as z from "zod/mini";
import { defineOperation } from "../../core/operations/operation.ts";
import { isoTime } from "../../core/time/duration.ts";

export const worktrees = defineOperation({
  name: "worktrees",
  summary: "See each worktree's commits, tasks, tests and conflicts, and an order for merging.",
  input: z.object({}),
  async run(context) {
    const { workspace, report } = context;
    const repository = workspace.requireRepository();
    const { ScratchGit, sweepScratchFolders } = await import("../../core/git/scratch.ts");
    const { surveyWorktrees } = await import("../radar/survey.ts");
    const { overviewOf } = await import("./overview.ts");
    context.heartbeatIfRegistered({ unlessByWorktree: true });
    sweepScratchFolders();
    return ScratchGit.use(repository, async (git) => {
      const survey = await surveyWorktrees(workspace, git, report.progress);
      for (const warning of survey.warnings) context.warn(warning);
      return { ...(await overviewOf(context, survey)), at: isoTime(context.startedAtMs) };
    });
  },
});
