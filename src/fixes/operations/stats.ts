import * as z from "zod/mini";
import { flag } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { formatDuration } from "../../core/time/duration.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { SAVED_MS } from "../../knowledge/limits.ts";
import { recentSkips } from "../learning/skips.ts";
import { UNFIXED_SHOWN_MAX } from "../limits.ts";
import { inProject } from "./lookup.ts";
import { project } from "./shared-fields.ts";

const FORMULA =
  `For each time that a fix worked: the time that its author took from failure to pass, at most ${formatDuration(SAVED_MS.max)}, ` +
  `or ${formatDuration(SAVED_MS.recorded)} for a recorded fix.`;

export const stats = defineOperation({
  name: "stats",
  summary: "See repeats, hit rate, outcomes and the time saved.",
  input: z.object({ project, team: flag("Also the most repeated failures without a fix, across machines") }),
  async run(context: KnowledgeContext, input) {
    const { knowledge, projectId } = await inProject(context, input.project);
    const { failuresWithFix, fixes, fixesWithheld, kinds, lookups, savedMs, offenders, ...counts } =
      await knowledge.stats({
        projectId,
      });
    const { count, hits, ...percentiles } = lookups;
    const unfixed = input.team ? await knowledge.unfixed({ projectId, limit: UNFIXED_SHOWN_MAX }) : undefined;
    return {
      ...counts,
      failures_with_fix: failuresWithFix,
      fixes: fixes.observed + fixes.recorded,
      fixes_withheld: fixesWithheld,
      fixes_by_origin: fixes,
      fixes_by_kind: kinds,
      lookups: count,
      hit_rate: count === 0 ? null : hits / count,
      recall_latency_ms: percentiles,
      top_repeats: offenders,
      unfixed: unfixed?.map(({ lastSeen, ...failure }) => ({ ...failure, last_seen: lastSeen })),
      // Only this board counts these, so they are left out for another project and for a remote caller.
      skipped_lessons:
        input.project || context.workspace.caller.isRemote ? undefined : recentSkips(context.board),
      time_saved: { seconds: Math.round(savedMs / 1000), estimate: true, formula: FORMULA },
    };
  },
});
