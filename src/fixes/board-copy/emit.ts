import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { timeOrderedId } from "../../../coord/ids.ts";
import { enqueue } from "../../../coord/outbox.ts";
import { isoTime } from "../../core/time/duration.ts";
import { shareable } from "../../knowledge/change.ts";
import { EVENT_FORMAT, type EventBody, type Source } from "../../knowledge/events.ts";
import { applyToCopy } from "./fixes/fix-copy.ts";

/**
 * The one way that failures, fixes and outcomes are written: into the outbox and the board's copy,
 * in one transaction. Returns false for an id that the board has already seen.
 */
export function emit(board: Board, body: EventBody, knownId?: string): boolean {
  return board.write(({ wallMs }) => {
    const id = knownId ?? timeOrderedId(wallMs);
    const payload =
      body.kind === "fix" ? { ...body.payload, change: shareable(body.payload.change) } : body.payload;
    const isNew = enqueue(board, { id, format: EVENT_FORMAT, kind: body.kind, payload });
    if (isNew) applyToCopy(board, body);
    return isNew;
  });
}

export function sourceOf(agent: Agent, atMs: number): Source {
  return { at: isoTime(atMs), agent: agent.name, branch: agent.branch, host: agent.host };
}
