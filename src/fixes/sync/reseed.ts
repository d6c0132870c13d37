// Rebuilds events from the board's copy when the board syncs with a new or restored knowledge base. The
// outbox keeps sent events for only seven days, so older failures and fixes would otherwise be lost.
import type { Board } from "../../../coord/board.ts";
import { eventsAfter, isQueued, type QueuedEvent } from "../../../coord/outbox.ts";
import { derivedId } from "../../core/hash.ts";
import { isoTime } from "../../core/time/duration.ts";
import { withoutPrivateDiffs } from "../../knowledge/model/change.ts";
import { EVENT_FORMAT, type EventBody, type FixPayload, VERDICTS } from "../../knowledge/model/events.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { allFailures } from "../board-copy/failures/failures.ts";
import { allFixes } from "../board-copy/fixes/fix-copy.ts";
import { atVersion } from "../board-copy/fixes/revisions.ts";

/**
 * The events that the outbox no longer holds: each failure's latest occurrence, and each fix's current
 * version and waiting revision. They have position 0, so they move no cursor. Other projects' global fixes
 * are not sent.
 */
export function eventsBeyondOutbox(board: Board, ownProjectIds: readonly string[]): QueuedEvent[] {
  const queued = eventsAfter(board, 0, ["fix"]).map(({ payload }) => payload as FixPayload);
  const queuedVersions = new Set(queued.map(({ versionId }) => versionId));
  const firstQueuedAt = new Map(queued.toReversed().map(({ fixId, at }) => [fixId, at]));
  // A fix whose later revision alone is in the outbox must still be sent. Otherwise that revision would
  // arrive first, and take the place of the approved version.
  const isInOutbox = ({ id, versionId, at }: Fix): boolean => {
    const firstAt = firstQueuedAt.get(id);
    return queuedVersions.has(versionId) || (firstAt !== undefined && firstAt <= at);
  };
  const isOwn = ({ global, projectId }: Fix): boolean =>
    !global || !projectId || ownProjectIds.includes(projectId);
  const fixes = allFixes(board)
    .filter((fix) => isOwn(fix) && !isInOutbox(fix))
    .flatMap((fix) => (fix.revision ? [fix, atVersion(fix, fix.revision)] : fix));
  const now = isoTime(board.runtime.clock.now().wallMs);
  return [
    ...latestOccurrences(board),
    ...fixes.flatMap((fix) =>
      eventsFor(fix, now).map((body) => unqueued(derivedId(24, "reseed", body.kind, fix.versionId), body)),
    ),
  ];
}

const unqueued = (id: string, body: EventBody): QueuedEvent => ({
  id,
  position: 0,
  format: EVENT_FORMAT,
  ...body,
});

function latestOccurrences(board: Board): QueuedEvent[] {
  return allFailures(board).flatMap(({ sighting: occurrence, latestEvent: event }) => {
    if (!event || isQueued(board, event.id)) return [];
    const { id, ...source } = event;
    return unqueued(id, { kind: "failure", payload: { ...source, sighting: occurrence } });
  });
}

function eventsFor(fix: Fix, now: string): EventBody[] {
  const { id: fixId, versionId, at, agent, branch, host, machine } = fix;
  const { text, origin, global, sighting: occurrence, authorId, quietUntil, successes, failures } = fix;
  const version = { fixId, versionId, at, agent, branch, host, ...(machine && { machine }) };
  const content = {
    parentId: null,
    text,
    origin,
    global,
    sighting: occurrence,
    authorId,
    quietUntil,
    change: withoutPrivateDiffs(fix.change),
  };
  const made: EventBody = {
    kind: "fix",
    payload: { ...version, ...content, tally: { successes, failures, at: now } },
  };
  const verdict = VERDICTS.find((one) => fix[one]);
  return verdict ? [made, { kind: "review", payload: { ...version, verdict, isCopy: true } }] : [made];
}
