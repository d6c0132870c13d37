// The operations that go over all pitfalls, and leave their files unchanged: validate, reindex and consolidate.
import * as z from "zod/mini";
import { flag } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { pitfallFolderOf, pitfallFolders } from "../folders.ts";
import { writeIndex } from "../index-file.ts";
import { validateFolder } from "../validate.ts";
import { worklistOf } from "../worklist.ts";
import { loadPitfalls, loadSurvey } from "./load-pitfalls.ts";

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
