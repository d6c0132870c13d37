import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { timeOrderedId } from "../../../coord/ids.ts";
import { enqueue, type OutboxEvent } from "../../../coord/outbox.ts";
import { isoTime } from "../../core/time/duration.ts";
import { withoutPrivateDiffs } from "../../knowledge/model/change.ts";
import { EVENT_FORMAT, type EventBody, type EventOrigin } from "../../knowledge/model/events.ts";
import { applyToCopy } from "../board-copy/fixes/fix-copy.ts";

/**
 * The only way in which failures, fixes and votes are written. One transaction queues the event in the outbox
 * and applies it to the board's copy. Returns false for an event id that the board has already seen.
 */
export function emit(board: Board, body: EventBody, knownId?: string): boolean {
  return board.write(({ wallMs }) => {
    const isNew = enqueue(board, eventToSend(body, knownId ?? timeOrderedId(wallMs)));
    if (isNew) applyToCopy(board, body);
    return isNew;
  });
}

/** The event in the form in which it leaves the board. */
export function eventToSend(body: EventBody, id: string): OutboxEvent {
  const payload =
    body.kind === "fix"
      ? { ...body.payload, change: withoutPrivateDiffs(body.payload.change) }
      : body.payload;
  return { id, format: EVENT_FORMAT, kind: body.kind, payload };
}

/** The fields of an event that say who made it, where and when. */
export function sourceOf(agent: Agent, atMs: number): EventOrigin {
  return { at: isoTime(atMs), agent: agent.name, branch: agent.branch, host: agent.host };
}
