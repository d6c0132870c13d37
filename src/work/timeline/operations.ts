import * as z from "zod/mini";
import { unreportedEnds } from "../../../coord/agents/ends.ts";
import { feed } from "../../../coord/agents/posts.ts";
import type { Board } from "../../../coord/board.ts";
import { readHistory } from "../../../coord/history.ts";
import { latestEvents } from "../../../coord/outbox.ts";
import { taskMoves } from "../../../coord/tasks/history.ts";
import { choice, count, list, moment } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { LIST_ROWS_DEFAULT, LIST_ROWS_MAX } from "../../fixes/limits.ts";
import type { FailurePayload, FixPayload } from "../../knowledge/model/events.ts";
import { postView } from "../posts/views.ts";
import {
  ENTRY_KINDS,
  type EntryKind,
  failureEntry,
  fixEntry,
  historyEntry,
  type TimelineEntry,
  taskEntry,
} from "./entries.ts";

/** Whoever names a time wants all that has happened since, so the default limit is then much higher. */
const ENTRIES_SINCE_DEFAULT = 1000;

export const timeline = defineOperation({
  name: "timeline",
  summary: "See what has happened to tasks, agents, conflicts and failures, newest first.",
  input: z.object({
    since: z.optional(moment("Only what has happened since, such as 12h, 22:00 or 2026-01-31")),
    kind: z.optional(
      list(choice("Only entries of this kind. May be repeated", ENTRY_KINDS), ENTRY_KINDS.length),
    ),
    limit: z.optional(
      count(
        `At most this many (default: ${LIST_ROWS_DEFAULT}, or ${ENTRIES_SINCE_DEFAULT} since a time)`,
        1,
        LIST_ROWS_MAX,
      ),
    ),
    offset: z.optional(count("Skip this many first", 0, LIST_ROWS_MAX)),
  }),
  run: ({ board }, { since, kind, limit = since ? ENTRIES_SINCE_DEFAULT : LIST_ROWS_DEFAULT, offset }) =>
    readTimeline(board, limit, {
      offset,
      sinceMs: since ? Date.parse(since) : undefined,
      kinds: kind?.length ? kind : undefined,
    }),
});

interface TimelineFilter {
  offset?: number;
  sinceMs?: number;
  kinds?: readonly EntryKind[];
}

/**
 * Merges the tasks' logs, the history, the posts and the outbox, newest first. It needs no knowledge base,
 * but each of them reaches back only as far as the board keeps it.
 */
export function readTimeline(
  board: Board,
  limit: number,
  { offset = 0, sinceMs = 0, kinds = ENTRY_KINDS }: TimelineFilter = {},
): { entries: TimelineEntry[]; more: boolean } {
  const end = offset + limit;
  // One entry beyond the end shows whether there are more.
  const query = { kinds, sinceMs, limit: end + 1 };
  const latest = <Payload>(kind: string): Payload[] =>
    latestEvents(board, kind, query.limit).map(({ payload }) => payload as Payload);
  const all = board
    .read((): TimelineEntry[] => [
      ...[...unreportedEnds(board, query), ...readHistory(board, query)].map(historyEntry),
      ...taskMoves(board, query).map(taskEntry),
      ...feed(board, query.limit).map((post) => ({ kind: "post" as const, ...postView(post) })),
      ...latest<FixPayload>("fix").map(fixEntry),
      ...latest<FailurePayload>("failure").map(failureEntry),
    ])
    .filter(({ kind, at }) => kinds.includes(kind) && Date.parse(at) >= sinceMs)
    .sort((first, second) => Date.parse(second.at) - Date.parse(first.at));
  return { entries: all.slice(offset, end), more: all.length > end };
}
