import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { randomId } from "../../coord/ids.ts";
import { enqueue } from "../../coord/outbox.ts";
import { isoTime } from "../base/duration.ts";
import { EVENT_FORMAT, type EventBody, type Source } from "../knowledge/events.ts";
import { applyToCopy } from "./fix-copy.ts";

/**
 * The one way that failures, fixes and outcomes are written: into the outbox and the board's copy,
 * in one transaction. Returns false for an id that the board has already seen.
 */
export function emit(board: Board, body: EventBody, id: string = randomId()): boolean {
  return board.write(() => {
    const isNew = enqueue(board, { id, format: EVENT_FORMAT, ...body });
    if (isNew) applyToCopy(board, body);
    return isNew;
  });
}

export function sourceOf(agent: Agent, atMs: number): Source {
  return { at: isoTime(atMs), agent: agent.name, branch: agent.branch };
}
