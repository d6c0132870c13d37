import * as z from "zod/mini";
import { userPath } from "../../../core/files/paths.ts";
import { PATH_CHARS_MAX } from "../../../core/limits.ts";
import { count, flag, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { SAMPLE_CASES_PATH } from "../../../core/package.ts";
import type { ScoredEvalCase } from "../eval/run.ts";

export const libraryEval = defineOperation({
  name: "library eval",
  summary: "Score labelled queries through a real MCP server.",
  input: z.object({
    file: z.optional(text("The cases (default: those of the sample library)", PATH_CHARS_MAX)),
    keywords_only: flag("Call no provider"),
    min_pass: z.optional(count("Exit 1 if fewer than this percentage pass", 0, 100)),
  }),
  async run({ workspace, report }, { file, keywords_only: keywordsOnly = false, min_pass: percentMin = 0 }) {
    const { evaluate } = await import("../eval/run.ts");
    const path = file ? userPath(file, workspace.caller.env, workspace.caller.cwd) : SAMPLE_CASES_PATH;
    const { labels, cases, warnings } = await evaluate(workspace, path, {
      keywordsOnly,
      progress: report.progress,
    });
    const { passed, total } = tally(cases);
    const groups = [...new Set(cases.map(({ group }) => group))];
    return {
      ok: passed * 100 >= percentMin * total,
      passed,
      total,
      groups: groups.map((group) => ({ group, ...tally(cases.filter((one) => one.group === group)) })),
      failures: cases.filter(({ problems }) => problems.length > 0),
      labels,
      warnings,
    };
  },
});

function tally(cases: readonly ScoredEvalCase[]): { passed: number; total: number } {
  return { passed: cases.filter(({ problems }) => problems.length === 0).length, total: cases.length };
}
