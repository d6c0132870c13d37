// Receives a batch of events from a board's outbox, and applies each event exactly once.

import * as z from "zod/mini";
import type { QueuedEvent } from "../../../coord/outbox.ts";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { isoTime } from "../../core/time/duration.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { countTombstones } from "../deletion/tombstones.ts";
import type { Database, Transaction } from "../drivers/database.ts";
import { storedFix } from "../fixes/fixes.ts";
import { requireSeenFix } from "../fixes/seen-fix.ts";
import { applyFailures } from "../intake/apply-failures.ts";
import { applyFixes, lockGlobalIfTouched, wakeQuietFixes } from "../intake/apply-fixes.ts";
import { applyPreexisting } from "../intake/apply-preexisting.ts";
import { applyRetries } from "../intake/apply-retries.ts";
import { applyOutcome, applyReview } from "../intake/apply-votes.ts";
import { addToLedger } from "../intake/event-ledger.ts";
import { UnacceptableEvent } from "../intake/unacceptable-event.ts";
import { PUSH_EVENTS_MAX } from "../limits.ts";
import type { Sender } from "../model/access.ts";
import { eventSchema } from "../model/event-schema.ts";
import { EVENT_FORMAT, type FixPayload, type KnowledgeEvent } from "../model/events.ts";
import type { PushRequest, PushResponse } from "../model/sync.ts";
import { nowMs } from "../sql/expressions.ts";
import { lockProject } from "../sql/locks.ts";

/**
 * The SQLSTATE classes for bad data, a violated constraint and an exceeded limit. Sending the event again
 * would not help.
 */
const UNACCEPTABLE_STATE = /^(22|23|54)[0-9A-Z]{3}$/;
/**
 * Only an event's envelope is checked here. A bad payload must refuse that one event, and not its whole
 * batch.
 */
const envelope = z.object({
  id: field.name,
  kind: field.name,
  format: z.int32(),
  position: field.wholeNumber,
  payload: z.unknown(),
});

const pushInput: z.ZodMiniType<PushRequest> = z.object({
  boardId: field.name,
  projectId: field.name,
  events: z.array(envelope).check(z.maxLength(PUSH_EVENTS_MAX * 2)),
  sender: z.optional(field.sender),
  tombstoneCount: z.optional(field.wholeNumber),
  seen: z.optional(z.object({ fixId: field.name, digest: field.name })),
});

const NOTHING: PushResponse = { position: 0, refusals: [], duplicates: 0 };

export const pushCall = defineCall({
  name: "push",
  needs: "write",
  input: pushInput,
  restrictRequest: ({ events, sender = {}, ...request }, token) => ({
    ...request,
    events: token.redact(events),
    sender: token.authenticate(sender),
  }),
  run({ db }, request): Promise<PushResponse> {
    const newerAt = request.events.findIndex(({ format }) => format > EVENT_FORMAT);
    return pushOrSplit(db, {
      ...request,
      events: newerAt < 0 ? request.events : request.events.slice(0, newerAt),
    });
  },
});

/**
 * If a batch is unacceptable, this halves it until the bad event stands alone. That one is refused, and the
 * others are applied.
 */
async function pushOrSplit(db: Database, request: PushRequest): Promise<PushResponse> {
  const { events } = request;
  const last = events.at(-1);
  if (!last) return NOTHING;
  try {
    const checked = events.map(validateEvent);
    return await db.transaction((transaction) => pushBatch(transaction, request, checked, last));
  } catch (error) {
    if (!(error instanceof UnacceptableEvent || UNACCEPTABLE_STATE.test(errorCode(error)))) throw error;
    if (request.seen)
      throw new WaysignError("bad_input", {
        message: `The verdict was refused: ${messageOf(error)}.`,
        next: "Nothing changed.",
      });
    if (events.length === 1) {
      await db.transaction((transaction) => advanceBoardPosition(transaction, request.boardId, last));
      return { ...NOTHING, position: last.position, refusals: [{ id: last.id, reason: messageOf(error) }] };
    }
    const middle = events.length >> 1;
    const first = await pushOrSplit(db, { ...request, events: events.slice(0, middle) });
    if (first.isBehind) return first;
    const second = await pushOrSplit(db, { ...request, events: events.slice(middle) });
    return {
      ...second,
      position: Math.max(first.position, second.position),
      refusals: [...first.refusals, ...second.refusals],
      duplicates: first.duplicates + second.duplicates,
    };
  }
}

function validateEvent(event: QueuedEvent): KnowledgeEvent {
  const result = eventSchema.safeParse(event);
  if (result.success) return result.data;
  throw new UnacceptableEvent(`its field ${result.error.issues[0]?.path.join(".")} is not valid`);
}

async function pushBatch(
  transaction: Transaction,
  { boardId, projectId: askedId, tombstoneCount, seen, sender = {} }: PushRequest,
  events: KnowledgeEvent[],
  last: QueuedEvent,
): Promise<PushResponse> {
  const projectId = await lockProject(transaction, askedId);
  if (tombstoneCount !== undefined && tombstoneCount < (await countTombstones(transaction, projectId)))
    return { ...NOTHING, isBehind: true };
  const arrivalMs = await nowMs(transaction);
  const stamped = events.map((event) => stampOnArrival(event, sender, arrivalMs));
  const fresh = await addToLedger(transaction, projectId, stamped);
  // A call that is repeated after a lost answer has no fresh events, and would find its own verdict.
  if (seen && fresh.length > 0) {
    await lockGlobalIfTouched(transaction, [seen]);
    requireSeenFix(seen.digest, seen.fixId, await storedFix(transaction, projectId, seen.fixId));
  }
  await apply(transaction, projectId, fresh, sender);
  await advanceBoardPosition(transaction, boardId, last);
  return { position: last.position, refusals: [], duplicates: events.length - fresh.length };
}

/**
 * Adds the sender's machine and token. A time in the future is replaced by the arrival time, or an event from
 * a fast clock would look recent for too long and outlive its retention.
 */
function stampOnArrival<Event extends KnowledgeEvent>(
  event: Event,
  { machine, machineId, token }: Sender,
  arrivalMs: number,
): Event {
  const at = Date.parse(event.payload.at) > arrivalMs ? isoTime(arrivalMs) : event.payload.at;
  return { ...event, payload: { machine, machineId, ...event.payload, at, token } };
}

async function apply(
  transaction: Transaction,
  projectId: string,
  events: KnowledgeEvent[],
  sender: Sender,
): Promise<void> {
  const failures = events.filter((event) => event.kind === "failure");
  const retries = events.filter((event) => event.kind === "retry");
  const preexisting = events.filter((event) => event.kind === "preexisting");
  const aboutFixes = events.filter(
    (event) => event.kind === "fix" || event.kind === "outcome" || event.kind === "review",
  );

  await applyFailures(transaction, projectId, failures);
  await applyRetries(transaction, projectId, payloadsOf(retries));
  await applyPreexisting(transaction, projectId, payloadsOf(preexisting));
  await lockGlobalIfTouched(
    transaction,
    aboutFixes.map(({ payload }) => payload),
  );
  // Fixes are applied together, but before any later vote or verdict, which may be about one of them.
  const fixes: FixPayload[] = [];
  for (const { kind, payload } of aboutFixes) {
    if (kind === "fix") {
      fixes.push(payload);
      continue;
    }
    await applyFixes(transaction, projectId, fixes.splice(0), sender);
    if (kind === "review") await applyReview(transaction, projectId, payload, sender);
    else await applyOutcome(transaction, projectId, payload, sender);
  }
  await applyFixes(transaction, projectId, fixes, sender);
  await wakeQuietFixes(transaction, projectId, payloadsOf(failures));
}

const payloadsOf = <Payload>(events: { payload: Payload }[]): Payload[] =>
  events.map(({ payload }) => payload);

/**
 * Records how far the board's outbox has arrived. Two processes may sync one board at once, so it only moves
 * forward.
 */
async function advanceBoardPosition(
  transaction: Transaction,
  boardId: string,
  { position, id }: QueuedEvent,
): Promise<void> {
  if (position === 0) return;
  await transaction.query(
    `INSERT INTO boards (id, position, event_id) VALUES ($1, $2, $3)
     ON CONFLICT (id) DO UPDATE SET position = $2, event_id = $3, pushed_at = now() WHERE boards.position < $2`,
    [boardId, position, id],
  );
}
