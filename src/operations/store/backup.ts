import * as z from "zod/mini";
import { checkBackup, describeLeftOut, restoreBackup } from "../../backup/restore.ts";
import { writeBackup } from "../../backup/write.ts";
import { PATH_CHARS_MAX } from "../../base/limits.ts";
import { userPath } from "../../base/paths.ts";
import { BACKUP_FORMAT } from "../../knowledge/backup/records.ts";
import { describeSelection } from "../../knowledge/forgetting.ts";
import type { Context } from "../context.ts";
import { text } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const pathOf = ({ workspace: { caller } }: Context, file: string): string =>
  userPath(file, caller.env, caller.cwd);

export const dbBackup = defineOperation({
  name: "db backup",
  summary: "Copy the whole knowledge base into a file that either engine can read.",
  input: z.object({ file: text("Where to write it. A name that ends in .gz is compressed", PATH_CHARS_MAX) }),
  async run(context, { file }) {
    const path = pathOf(context, file);
    const written = await writeBackup(await context.wholeBase(), path, context.report.progress);
    return { file: path, format: BACKUP_FORMAT, ...written };
  },
});

export const dbRestore = defineOperation({
  name: "db restore",
  summary: "Merge a backup into the knowledge base. It only adds.",
  input: z.object({ file: text("The backup", PATH_CHARS_MAX) }),
  async run(context, { file }) {
    const path = pathOf(context, file);
    const { progress } = context.report;
    await checkBackup(path, progress);
    await context.requireAdmin();
    const { knowledge } = await context.connection();
    const restoring = { knowledge, actor: context.actor, progress, place: knowledge.placeProject };
    const { projects, unheeded, forgotten, ...added } = await restoreBackup(path, restoring);
    if (forgotten > 0) context.warn(describeLeftOut(forgotten));
    for (const selection of unheeded)
      context.warn(
        `The backup has forgotten ${describeSelection(selection)}, and some of that is here. A restore deletes nothing, so it stays.`,
      );
    await context.wholeBase();
    return { file: path, projects, added };
  },
});
