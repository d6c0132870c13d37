import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { flag, patternField } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { RETENTION_DAYS_MAX } from "../../knowledge/limits.ts";
import { NOTHING_PRUNED, type PruneCounts } from "../../knowledge/model/retention.ts";
import { tidyBoard } from "./tidy-board.ts";

const days = (what: string) =>
  z.optional(
    patternField(`Keep ${what} this long`, /^\d{1,5}d?$/i, "a number of days, such as 30d", (text) =>
      Number.parseInt(text, 10),
    ).check(
      z.refine(
        (count) => count >= 1 && count <= RETENTION_DAYS_MAX,
        `must be from 1 to ${RETENTION_DAYS_MAX} days`,
      ),
    ),
  );

export const retention = defineOperation({
  name: "retention",
  summary: "See or set how long the knowledge base keeps things, for everybody.",
  input: z.object({
    samples: days("each occurrence's own output and command"),
    failures: days("failures without a fix"),
    audit: days("the audit log"),
    tasks: days("the texts of finished tasks in the team's list"),
  }),
  async run(context: KnowledgeContext, input) {
    const knowledge = await context.knowledge();
    const given = Object.entries(input).filter(([, count]) => count !== undefined);
    if (given.length === 0) return { days: await knowledge.retention({}) };
    // An older service would drop the period without a word.
    if (input.tasks && (await knowledge.retention({})).tasks === undefined) throw hasNoTaskPeriod();
    return { days: await knowledge.setRetention({ days: Object.fromEntries(given), actor: context.actor }) };
  },
});

function hasNoTaskPeriod(): WaysignError {
  return new WaysignError("bad_input", {
    message: "The service is of an older version, which keeps no tasks.",
    next: "Nothing changed. Leave out --tasks, or ask whoever runs the service to upgrade it.",
  });
}

export const prune = defineOperation({
  name: "prune",
  summary: "Delete now what is past its retention. The daemon does so daily.",
  input: z.object({ dry_run: flag("Only count") }),
  async run(context: KnowledgeContext, { dry_run = false }) {
    const knowledge = await context.syncForAllProjects();
    const pruned = dry_run ? await knowledge.prunable({}) : await pruneAll(context, knowledge);
    const boardRows = tidyBoard(context.board, { isTrial: dry_run });
    return {
      dry_run,
      ...NOTHING_PRUNED,
      ...pruned,
      board_rows: boardRows,
      days: await knowledge.retention({}),
    };
  },
});

async function pruneAll({ actor, report }: KnowledgeContext, knowledge: Knowledge): Promise<PruneCounts> {
  const total = { ...NOTHING_PRUNED };
  for (;;) {
    report.progress(`Pruning: ${Object.values(total).reduce((sum, count) => sum + count)} rows`);
    const batch = await knowledge.prune({ isRoutine: false, actor });
    if (!batch) return total;
    // An older service counts fewer kinds.
    for (const name of Object.keys(total) as (keyof PruneCounts)[]) total[name] += batch[name] ?? 0;
  }
}
