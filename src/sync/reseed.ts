// The outbox forgets after seven days, but a board that starts over must not leave its older fixes behind.
import type { Board } from "../../coord/board.ts";
import { eventsAfter, type QueuedEvent } from "../../coord/outbox.ts";
import { derivedId } from "../base/hash.ts";
import { EVENT_FORMAT, type FixPayload } from "../knowledge/events.ts";
import { allFixes } from "../memory/fix-copy.ts";

/**
 * An event for the current version of each of the project's fixes that the outbox does not hold. They
 * have no position, so they go before it and move no cursor. Other projects' global fixes stay here.
 */
export function fixesBeyondOutbox(board: Board, ownProjectIds: readonly string[]): QueuedEvent[] {
  const queued = new Set(eventsAfter(board, 0, ["fix"]).map(({ payload }) => (payload as FixPayload).fixId));
  const left = allFixes(board).filter(
    ({ id, global, projectId }) =>
      !queued.has(id) && (!global || !projectId || ownProjectIds.includes(projectId)),
  );
  return left.map(({ id: fixId, versionId, text, origin, global, sighting, at, agent, branch }) => {
    const payload: FixPayload = {
      fixId,
      versionId,
      parentId: null,
      text,
      origin,
      global,
      sighting,
      at,
      agent,
      branch,
    };
    return {
      id: derivedId(24, "reseed", versionId),
      position: 0,
      kind: "fix",
      format: EVENT_FORMAT,
      payload,
    };
  });
}
