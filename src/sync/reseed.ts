// The outbox forgets after seven days, but a board that starts over must not leave its older fixes behind.
import type { Board } from "../../coord/board.ts";
import { eventsAfter, type QueuedEvent } from "../../coord/outbox.ts";
import { derivedId } from "../base/hash.ts";
import { shareable } from "../knowledge/change.ts";
import { EVENT_FORMAT, type EventBody, type FixPayload, VERDICTS } from "../knowledge/events.ts";
import type { Fix } from "../knowledge/knowledge.ts";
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
  return left.flatMap((fix) =>
    eventsFor(fix).map((body) => {
      const id = derivedId(24, "reseed", body.kind, fix.versionId);
      return { id, position: 0, format: EVENT_FORMAT, ...body };
    }),
  );
}

function eventsFor(fix: Fix): EventBody[] {
  const {
    id: fixId,
    versionId,
    text,
    origin,
    global,
    sighting,
    at,
    agent,
    branch,
    authorId,
    quietUntil,
  } = fix;
  const version = { fixId, versionId, at, agent, branch };
  const content = {
    parentId: null,
    text,
    origin,
    global,
    sighting,
    authorId,
    quietUntil,
    change: shareable(fix.change),
  };
  const made: EventBody = { kind: "fix", payload: { ...version, ...content } };
  const verdict = VERDICTS.find((one) => fix[one]);
  return verdict ? [made, { kind: "review", payload: { ...version, verdict } }] : [made];
}
