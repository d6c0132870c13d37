// The operation `task import`. The readers are loaded only when it runs, since they bring a YAML parser.
import * as z from "zod/mini";
import { PATH_CHARS_MAX } from "../../../core/limits.ts";
import { flag, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import type { ImportOptions, ImportResult } from "./import-plan.ts";
import type { Source } from "./source.ts";

const options = {
  dry_run: flag("Show the result, and change nothing"),
  name: z.optional(text("The plan's path, by which its next import knows it", PATH_CHARS_MAX)),
  tag: z.optional(text("Of a Task Master file, the only tag to import", PATH_CHARS_MAX)),
};

export const taskImport = defineOperation({
  name: "task import",
  summary: "Add or update the tasks of a plan or a tracker's export.",
  input: z.object({
    plan: z
      .string("must be text")
      .check(z.describe("Markdown, or an export of beads, Task Master, Backlog.md or gh issue list --json")),
    ...options,
  }),
  run: (context: KnowledgeContext, { plan, ...rest }) => run(context, { text: plan }, rest),
});

/** The same for the CLI, which alone may read the caller's files, and so knows paths and takes folders. */
export const taskImportFromDisk = defineOperation({
  ...taskImport,
  input: z.object({ source: z.custom<Source>(), ...options }),
  run: (context: KnowledgeContext, { source, ...rest }) => run(context, source, rest),
});

async function run(context: KnowledgeContext, source: Source, given: ImportOptions): Promise<ImportResult> {
  const { importPlan } = await import("./import-plan.ts");
  return importPlan(context, source, given);
}
