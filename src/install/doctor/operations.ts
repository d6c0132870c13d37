import * as z from "zod/mini";
import { SEARCH_CHARS_MAX } from "../../core/limits.ts";
import { flag, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";

export const doctor = defineOperation({
  name: "doctor",
  summary: "Check that everything works, and say how to mend what does not.",
  input: z.object({
    query: z.optional(text("Also search the library for this, as an agent would", SEARCH_CHARS_MAX)),
    require_semantic: flag("Fail unless embeddings take part in that search"),
    require_judge: flag("Fail unless the judge does"),
  }),
  async run({ workspace, report }, { query, require_semantic: needsEmbeddings, require_judge: needsJudge }) {
    const requires = [needsEmbeddings && ("embeddings" as const), needsJudge && ("judge" as const)].flatMap(
      (stage) => stage || [],
    );
    const { runAllChecks } = await import("./run-checks.ts");
    const checks = await runAllChecks(workspace, { query, requires }, report.progress);
    const worst = (["failed", "degraded"] as const).find((bad) => checks.some(({ state }) => state === bad));
    return { state: worst ?? ("ready" as const), checks };
  },
});
