import * as z from "zod/mini";
import { count, fingerprintField } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { TREND_DAYS } from "../limits.ts";
import { findFailure, inProject } from "./lookup.ts";
import { project } from "./shared-fields.ts";

export const trend = defineOperation({
  name: "trend",
  summary: "See failures, hit rate and recall's latency, day by day.",
  input: z.object({
    fingerprint: z.optional(fingerprintField("Only this failure")),
    days: z.optional(
      count(`The number of days, up to today (default: ${TREND_DAYS.usual})`, 1, TREND_DAYS.max),
    ),
    project,
  }),
  async run(context: KnowledgeContext, { fingerprint, days = TREND_DAYS.usual, project: name }) {
    const { knowledge, projectId } = await inProject(context, name);
    const known = fingerprint ? await findFailure(context, knowledge, projectId, fingerprint) : undefined;
    const starts = localDaysUpTo(new Date(), days);
    const counted = await knowledge.trend({
      projectId,
      dayStarts: starts.map((start) => start.toISOString()),
      fingerprint: known?.failure.fingerprint,
    });
    return {
      days: starts.map((start, index) => {
        const day = counted.find((one) => one.index === index);
        const { occurrences = 0, lookups = 0, hits = 0, p50 = null, p95 = null } = day ?? {};
        const rate = lookups === 0 ? null : hits / lookups;
        return {
          day: dateOf(start),
          occurrences,
          lookups,
          hits,
          hit_rate: rate,
          recall_latency_ms: { p50, p95 },
        };
      }),
    };
  },
});

function localDaysUpTo(today: Date, days: number): Date[] {
  const [year, month, first] = [today.getFullYear(), today.getMonth(), today.getDate() - days + 1];
  return Array.from({ length: days }, (_, index) => new Date(year, month, first + index));
}

function dateOf(local: Date): string {
  const parts = [local.getFullYear(), local.getMonth() + 1, local.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}
