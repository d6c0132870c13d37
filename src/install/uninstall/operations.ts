import * as z from "zod/mini";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import { flag, list, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { planUninstall } from "./plan.ts";

const REPOSITORIES_MAX = 1000;

export const uninstall = defineOperation({
  name: "uninstall",
  summary: "Take waysign off this machine. Without --yes it only previews.",
  input: z.object({
    repositories: z.optional(
      list(
        text("Others to clear, beside this one and those where init, on or off was run", PATH_CHARS_MAX),
        REPOSITORIES_MAX,
      ),
    ),
    delete_data: flag("Also delete the knowledge base, library, boards and settings"),
    yes: flag("Do it. Deleted data cannot be brought back"),
  }),
  async run(context, { repositories = [], delete_data: deletesData = false, yes = false }) {
    const plan = await planUninstall(context.workspace, { repositories, deletesData });
    if (yes) {
      context.report.progress("Uninstalling");
      await plan.apply();
    } else for (const warning of plan.warnings) context.warn(warning);
    return {
      uninstalled: yes,
      delete_data: deletesData,
      repositories: plan.repositories,
      changes: plan.changes.map(({ path, action, purpose }) => ({ path, action, purpose })),
      data: plan.stored,
      untouched: plan.untouched,
      steps: plan.steps.map((step) => ({ text: step.text, lines: step.lines ?? [] })),
    };
  },
});
