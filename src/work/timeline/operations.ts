import * as z from "zod/mini";
import { feed } from "../../../coord/agents/posts.ts";
import type { Board } from "../../../coord/board.ts";
import { latestEvents } from "../../../coord/outbox.ts";
import { count } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { LIST_ROWS_DEFAULT, LIST_ROWS_MAX } from "../../fixes/limits.ts";
import { rowLimit } from "../../fixes/operations/shared-fields.ts";
import type { FailurePayload, FixOrigin, FixPayload } from "../../knowledge/model/events.ts";
import { type PostView, postView } from "../posts/views.ts";

export type TimelineEntry = PostView &
  (
    | { kind: "post" }
    | { kind: "failure"; fingerprint: string; had_fix: boolean }
    | { kind: "fix"; fingerprint: string; origin: FixOrigin }
  );

export const timeline = defineOperation({
  name: "timeline",
  summary: "See this board's latest posts, failures and fixes, newest first.",
  input: z.object({ limit: rowLimit, offset: z.optional(count("Skip this many first", 0, LIST_ROWS_MAX)) }),
  run: ({ board }, { limit = LIST_ROWS_DEFAULT, offset = 0 }) => readTimeline(board, limit, offset),
});

/**
 * Merges the latest posts with the failures and fixes in the outbox, newest first. It needs no knowledge
 * base, but reaches back only as far as the outbox keeps events.
 */
export function readTimeline(
  board: Board,
  limit: number,
  offset = 0,
): { entries: TimelineEntry[]; more: boolean } {
  const end = offset + limit;
  const latest = <Payload>(kind: string): Payload[] =>
    latestEvents(board, kind, end + 1).map(({ payload }) => payload as Payload);
  const all = board.read((): TimelineEntry[] => [
    ...feed(board, end + 1).map((post) => ({ kind: "post" as const, ...postView(post) })),
    ...latest<FixPayload>("fix").map(fixEntry),
    ...latest<FailurePayload>("failure").map(failureEntry),
  ]);
  all.sort((first, second) => Date.parse(second.at) - Date.parse(first.at));
  return { entries: all.slice(offset, end), more: all.length > end };
}

function failureEntry({ at, agent, sighting: { failure }, lookup }: FailurePayload): TimelineEntry {
  // `sighting` is the stored payload's key for the occurrence.
  const { headline: text, fingerprint } = failure;
  return { kind: "failure", at, agent, text, fingerprint, had_fix: lookup?.wasHit ?? false };
}

function fixEntry({ at, agent, text, origin, sighting: occurrence }: FixPayload): TimelineEntry {
  return { kind: "fix", at, agent, text, fingerprint: occurrence.failure.fingerprint, origin };
}
