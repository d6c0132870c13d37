// The operations that leave pitfall files unchanged: list, show, validate, reindex and consolidate.
import * as z from "zod/mini";
import { choice, flag } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { LIST_ROWS_DEFAULT } from "../../../fixes/limits.ts";
import { rowLimit } from "../../../fixes/operations/shared-fields.ts";
import { pitfallFolderOf, pitfallFolders } from "../folders.ts";
import { writeIndex } from "../index-file.ts";
import { STATUSES } from "../pitfall.ts";
import { validateFolder } from "../validate.ts";
import { worklistOf } from "../worklist.ts";
import { loadPitfalls, loadSurvey } from "./load-pitfalls.ts";
import { pitfallRow } from "./views.ts";

export const pitfallList = defineOperation({
  name: "pitfall list",
  summary: "List the pitfalls, the most often hit first.",
  input: z.object({ status: z.optional(choice("Only these", STATUSES)), limit: rowLimit }),
  async run(context, { status, limit = LIST_ROWS_DEFAULT }) {
    const pitfalls = (await loadPitfalls(context)).filter(
      (pitfall) => pitfall.status === (status ?? pitfall.status),
    );
    return { pitfalls: pitfalls.slice(0, limit).map(pitfallRow), more: pitfalls.length > limit };
  },
});

export const pitfallValidate = defineOperation({
  name: "pitfall validate",
  summary: "Check the pitfalls' structure and ranges, and look for secrets.",
  input: z.object({ global: flag("Those in your personal folder") }),
  run({ workspace, report }, { global }) {
    return validateFolder(
      workspace,
      pitfallFolderOf(workspace, global ? "personal" : "project"),
      report.progress,
    );
  },
});

export const pitfallReindex = defineOperation({
  name: "pitfall reindex",
  summary: "Write an INDEX.md that git ignores, with repeat offenders on top.",
  input: z.object({}),
  async run(context) {
    const pitfalls = await loadPitfalls(context);
    const paths = pitfallFolders(context.workspace).flatMap((folder) => {
      const own = pitfalls.filter(({ tier }) => tier === folder.tier);
      return own.length > 0 ? writeIndex(context.workspace, folder, own) : [];
    });
    return { paths, pitfalls: pitfalls.length };
  },
});

export const consolidate = defineOperation({
  name: "consolidate",
  summary: "List what the pitfalls and rules need, each with the command that settles it.",
  input: z.object({}),
  run: async (context) => worklistOf(await loadSurvey(context)),
});
