import * as z from "zod/mini";
import { batchesOf } from "../../core/batches.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { occurrenceOf } from "../capture/occurrence.ts";
import { BOARD_ONLY } from "../fix-view.ts";
import { BOARD_BATCH_EVENTS_MAX, EVENTS_PER_RECORD_MAX } from "../limits.ts";
import { type FailureReport, recordFailure } from "../recording/record-failure.ts";
import { onlyReads } from "../sync/token-access.ts";
import { commandResultOf, type EventInput, eventInput } from "./event-input.ts";

export const eventList = z
  .array(eventInput, "must be a list of events")
  .check(z.maxLength(EVENTS_PER_RECORD_MAX, `must be at most ${EVENTS_PER_RECORD_MAX} events`));

export const record = defineOperation({
  name: "record",
  summary: "Record failures that happened elsewhere, as JSON events.",
  input: z.object({ events: eventList }),
  async run(context: KnowledgeContext, { events }) {
    const { agent, board, workspace, report } = context;
    const fingerprints: (string | null)[] = [];
    let recorded = 0;
    for (const { start, batch } of batchesOf(events, BOARD_BATCH_EVENTS_MAX)) {
      report.progress(`Recording events: ${start} of ${events.length}`);
      const failures = batch.map((event) => reportOf(workspace, event));
      board.write(() => {
        for (const failure of failures) if (failure && recordFailure(board, agent, failure)) recorded++;
      });
      fingerprints.push(...failures.map((failure) => failure?.occurrence.failure.fingerprint ?? null));
    }
    recorded -= (await context.sendEvents()).duplicates;
    if (recorded > 0 && (await onlyReads(context))) context.warn(BOARD_ONLY);
    return { recorded, duplicates: fingerprints.filter(Boolean).length - recorded, fingerprints };
  },
});

function reportOf(workspace: Workspace, event: EventInput): FailureReport | undefined {
  const occurrence = occurrenceOf(workspace, commandResultOf(event));
  const eventId = String(event.event_id ?? "") || undefined;
  return (
    occurrence && {
      occurrence,
      eventId,
      observedAtMs: event.observed_at ? Date.parse(event.observed_at) : undefined,
    }
  );
}
