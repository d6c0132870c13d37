// Takes a batch from a board's outbox, and applies each event once.

import type { QueuedEvent } from "../../../coord/outbox.ts";
import { messageOf } from "../../base/errors.ts";
import { errorCode } from "../../base/files.ts";
import type { Database, Transaction } from "../drivers/database.ts";
import { EVENT_FORMAT, type KnowledgeEvent } from "../events.ts";
import type { Knowledge, Pushed } from "../knowledge.ts";
import { applyFailures } from "./apply-failures.ts";
import {
  applyFix,
  applyOutcome,
  applyReview,
  lockGlobalIfTouched,
  UnacceptableEvent,
  wakeQuietFixes,
} from "./apply-fixes.ts";
import { applyRetries } from "./apply-retries.ts";
import { eventSchema } from "./event-schema.ts";
import { lockProject } from "./locks.ts";

type PushRequest = Parameters<Knowledge["push"]>[0];

/** Bad data, a broken constraint, a value past a limit: sending it again would change nothing. */
const UNACCEPTABLE_STATE = /^(22|23|54)[0-9A-Z]{3}$/;

export async function push(db: Database, request: PushRequest): Promise<Pushed> {
  const newerAt = request.events.findIndex(({ format }) => format > EVENT_FORMAT);
  const events = newerAt < 0 ? request.events : request.events.slice(0, newerAt);
  return { refusals: await pushOrSplit(db, { ...request, events }), position: events.at(-1)?.position ?? 0 };
}

/** Halves a batch that fails until the event at fault stands alone, so that it blocks no other. */
async function pushOrSplit(db: Database, request: PushRequest): Promise<Pushed["refusals"]> {
  const { events } = request;
  const last = events.at(-1);
  if (!last) return [];
  try {
    const checked = events.map(check);
    await db.transaction(async (transaction) => {
      await apply(transaction, await lockProject(transaction, request.projectId), checked);
      await advance(transaction, request.boardId, last);
    });
    return [];
  } catch (error) {
    if (!(error instanceof UnacceptableEvent || UNACCEPTABLE_STATE.test(errorCode(error)))) throw error;
    if (events.length === 1) {
      await db.transaction((transaction) => advance(transaction, request.boardId, last));
      return [{ id: last.id, reason: messageOf(error) }];
    }
    const middle = events.length >> 1;
    return [
      ...(await pushOrSplit(db, { ...request, events: events.slice(0, middle) })),
      ...(await pushOrSplit(db, { ...request, events: events.slice(middle) })),
    ];
  }
}

function check(event: QueuedEvent): KnowledgeEvent {
  const result = eventSchema.safeParse(event);
  if (result.success) return result.data;
  throw new UnacceptableEvent(`its field ${result.error.issues[0]?.path.join(".")} is not valid`);
}

async function apply(transaction: Transaction, projectId: string, events: KnowledgeEvent[]): Promise<void> {
  const inserted = await transaction.query<{ id: string }>(
    `INSERT INTO events (project_id, id, kind, format, payload)
     SELECT $1, id, kind, format, payload
     FROM jsonb_to_recordset($2::text::jsonb) AS batch (id text, kind text, format integer, payload jsonb)
     ON CONFLICT DO NOTHING RETURNING id`,
    [projectId, JSON.stringify(events)],
  );
  const unapplied = new Set(inserted.map(({ id }) => id));
  const fresh = events.filter(({ id }) => unapplied.delete(id));
  const failures = fresh.filter((event) => event.kind === "failure");
  const retries = fresh.filter((event) => event.kind === "retry");
  const aboutFixes = fresh.filter((event) => event.kind !== "failure" && event.kind !== "retry");

  await applyFailures(transaction, projectId, failures);
  await applyRetries(transaction, projectId, payloadsOf(retries));
  await lockGlobalIfTouched(
    transaction,
    aboutFixes.map(({ payload }) => payload),
  );
  for (const { kind, payload } of aboutFixes) {
    if (kind === "fix") await applyFix(transaction, projectId, payload);
    else if (kind === "review") await applyReview(transaction, projectId, payload);
    else await applyOutcome(transaction, projectId, payload);
  }
  await wakeQuietFixes(transaction, projectId, payloadsOf(failures));
}

const payloadsOf = <Payload>(events: { payload: Payload }[]): Payload[] =>
  events.map(({ payload }) => payload);

/** Two processes may sync one board at once, so its position only moves forward. */
async function advance(
  transaction: Transaction,
  boardId: string,
  { position, id }: QueuedEvent,
): Promise<void> {
  await transaction.query(
    `INSERT INTO boards (id, position, event_id) VALUES ($1, $2, $3)
     ON CONFLICT (id) DO UPDATE SET position = $2, event_id = $3, pushed_at = now() WHERE boards.position < $2`,
    [boardId, position, id],
  );
}
