// `db backup` and `db restore`. A backup has one format for both engines: the embedded database and a server.

import * as z from "zod/mini";
import { userPath } from "../../core/files/paths.ts";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import type { Context } from "../../core/operations/context.ts";
import { text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { listed, plural } from "../../core/text/text.ts";
import { checkBackup, describeLeftOut, restoreBackup } from "../backup-file/restore.ts";
import { writeBackup } from "../backup-file/write.ts";
import type { KnowledgeContext } from "../context.ts";
import { BACKUP_FORMAT } from "../model/backup-records.ts";
import { describeSelection } from "../model/tombstones.ts";

const pathOf = ({ workspace: { caller } }: Context, file: string): string =>
  userPath(file, caller.env, caller.cwd);

export const dbBackup = defineOperation({
  name: "db backup",
  summary: "Copy the whole knowledge base into a file that either engine can read.",
  input: z.object({ file: text("Where to write it. A name that ends in .gz is compressed", PATH_CHARS_MAX) }),
  async run(context: KnowledgeContext, { file }) {
    const path = pathOf(context, file);
    const written = await writeBackup(await context.syncForAllProjects(), path, context.report.progress);
    return { file: path, format: BACKUP_FORMAT, ...written };
  },
});

export const dbRestore = defineOperation({
  name: "db restore",
  summary: "Merge a backup into the knowledge base. It only adds.",
  input: z.object({ file: text("The backup", PATH_CHARS_MAX) }),
  async run(context: KnowledgeContext, { file }) {
    const path = pathOf(context, file);
    const { progress } = context.report;
    await checkBackup(path, progress);
    await context.requireAdmin();
    const knowledge = await context.knowledge();
    const restoring = { knowledge, actor: context.actor, progress, place: knowledge.placeProject };
    const {
      projects,
      unheeded: deletionsNotApplied,
      forgotten,
      list,
      ...added
    } = await restoreBackup(path, restoring);
    if (forgotten > 0) context.warn(describeLeftOut(forgotten));
    for (const selection of deletionsNotApplied)
      context.warn(
        `The backup records that ${describeSelection(selection)} was forgotten, and some of that is here. A restore deletes nothing, so it stays.`,
      );
    if (list.renumbered > 0)
      context.warn(
        `The team's list had other tasks under the same numbers, so ${plural(list.renumbered, "restored task")} got the next free ones.`,
      );
    if (list.unheeded.length > 0)
      context.warn(
        `The backup records that text of ${listed(list.unheeded)} was forgotten, and that text is here. A restore deletes nothing, so it stays. \`waysign forget --task\` erases it.`,
      );
    // Brings the restored fixes to this board at once.
    await context.syncForAllProjects();
    return { file: path, projects, added, tasks_added: list.tasks };
  },
});
