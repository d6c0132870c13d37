import * as z from "zod/mini";
import { feed } from "../../../coord/agents/posts.ts";
import type { Board } from "../../../coord/board.ts";
import { latestEvents } from "../../../coord/outbox.ts";
import { count } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { LIST_ROWS_DEFAULT, LIST_ROWS_MAX } from "../../fixes/limits.ts";
import { rowLimit } from "../../fixes/operations/browse.ts";
import type { FailurePayload, FixOrigin, FixPayload } from "../../knowledge/events.ts";
import { type PostView, postView } from "../posts/views.ts";

export type Happening = PostView &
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

export function readTimeline(
  board: Board,
  limit: number,
  offset = 0,
): { entries: Happening[]; more: boolean } {
  const end = offset + limit;
  const latest = <Payload>(kind: string): Payload[] =>
    latestEvents(board, kind, end + 1).map(({ payload }) => payload as Payload);
  const all = board.read((): Happening[] => [
    ...feed(board, end + 1).map((post) => ({ kind: "post" as const, ...postView(post) })),
    ...latest<FixPayload>("fix").map(fixEntry),
    ...latest<FailurePayload>("failure").map(failureEntry),
  ]);
  all.sort((first, second) => Date.parse(second.at) - Date.parse(first.at));
  return { entries: all.slice(offset, end), more: all.length > end };
}

function failureEntry({ at, agent, sighting: { failure }, lookup }: FailurePayload): Happening {
  const { headline: text, fingerprint } = failure;
  return { kind: "failure", at, agent, text, fingerprint, had_fix: lookup?.wasHit ?? false };
}

function fixEntry({ at, agent, text, origin, sighting: occurrence }: FixPayload): Happening {
  return { kind: "fix", at, agent, text, fingerprint: occurrence.failure.fingerprint, origin };
}
