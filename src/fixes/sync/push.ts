// The push step of a sync: sends the outbox to the knowledge base, after anything that a new or rebuilt
// knowledge base lacks.

import { isDeepStrictEqual } from "node:util";
import {
  lastPosition,
  markSent,
  outboxCounts,
  type QueuedEvent,
  unsentEvents,
} from "../../../coord/outbox.ts";
import { batchesOf } from "../../core/batches.ts";
import { WaysignError } from "../../core/errors.ts";
import { plural } from "../../core/text/text.ts";
import { PUSH_EVENTS_MAX, RESTORE_BATCH, RETENTION_DAYS_DEFAULT } from "../../knowledge/limits.ts";
import type { BackupRecord } from "../../knowledge/model/backup-records.ts";
import type { PushRequest, PushResponse } from "../../knowledge/model/sync.ts";
import { appliedTombstones } from "../board-copy/apply-tombstones.ts";
import { resetPull } from "./binding.ts";
import { eventsBeyondOutbox } from "./reseed.ts";
import { advanceSyncState, type SyncRound } from "./round.ts";

export interface PushResult {
  pushed: number;
  /**
   * True if the knowledge base got a new tombstone during this round. The rest must wait for a new round,
   * which applies it first.
   */
  isBehind?: boolean;
}

export type PushEnvelope = Pick<PushRequest, "sender" | "tombstoneCount">;

export async function pushAll(round: SyncRound, envelope: PushEnvelope): Promise<PushResult> {
  await resendTombstonesAndRetention(round, envelope);
  const older = await reseed(round, envelope);
  if (older.isBehind) return older;
  const sent = await pushOutbox(round, envelope);
  return { ...sent, pushed: older.pushed + sent.pushed };
}

/**
 * A rebuilt knowledge base has lost its tombstones and retention periods, so send them again. Otherwise
 * restoring a backup would bring forgotten text back, and the default periods would delete what was to be
 * kept.
 */
async function resendTombstonesAndRetention(round: SyncRound, { sender }: PushEnvelope): Promise<void> {
  const { board, knowledge, state, projectId } = round;
  const days = state.lostRetention;
  if (!days) return;
  const records: BackupRecord[] = [
    ...(isDeepStrictEqual(days, RETENTION_DAYS_DEFAULT) ? [] : [{ kind: "retention" as const, days }]),
    ...appliedTombstones(board, state.address).map((tombstone) => ({
      kind: "tombstone" as const,
      ...tombstone,
    })),
  ];
  const restoring = { projectId, restoreId: state.boardId, actor: { ...sender, agent: "waysign" } };
  for (const { batch } of batchesOf(records, RESTORE_BATCH.records))
    await knowledge.absorb({ ...restoring, records: batch });
  advanceSyncState(round, () => ({ lostRetention: undefined }));
}

async function reseed(round: SyncRound, envelope: PushEnvelope): Promise<PushResult> {
  const { board, state, projectId } = round;
  if (!state.reseedFrom) return { pushed: 0 };
  const events = eventsBeyondOutbox(board, [...state.reseedFrom, projectId]);
  let pushed = 0;
  for (let start = 0; start < events.length; ) {
    round.progress?.(`Sending older failures and fixes: ${start} of ${events.length}`);
    const { taken, isBehind, duplicates } = await pushSome(
      round,
      envelope,
      events.slice(start, start + PUSH_EVENTS_MAX),
    );
    if (isBehind) return { pushed, isBehind };
    start += taken.length;
    pushed += taken.length - duplicates;
  }
  advanceSyncState(round, () => ({ reseedFrom: undefined }));
  return { pushed };
}

async function pushOutbox(round: SyncRound, envelope: PushEnvelope): Promise<PushResult> {
  const { board, warnings } = round;
  // Send only the events that are queued now. Otherwise busy agents could keep one sync going for ever.
  const range = { upTo: lastPosition(board), limit: PUSH_EVENTS_MAX };
  const total = outboxCounts(board).pending;
  let pushed = 0;
  for (let events = unsentEvents(board, range); events.length > 0; events = unsentEvents(board, range)) {
    if (total > PUSH_EVENTS_MAX) round.progress?.(`Sending events: ${pushed} of ${total}`);
    const { taken, position, refusals, isBehind } = await pushSome(round, envelope, events);
    range.limit = taken.length;
    const isCurrent = advanceSyncState(round, (current) => {
      markSent(board, position, refusals);
      const sentPosition = Math.max(current.sentPosition, position);
      // The board's copy still shows the effect of a refused event, so all fixes are pulled again.
      return { sentPosition, ...(refusals.length > 0 && resetPull(board, current)) };
    });
    const waiting = taken.filter((event) => event.position > position).length;
    pushed += taken.length - waiting - refusals.length;
    warnings.push(...refusals.map(({ id, reason }) => `Event ${id} was set aside: ${reason}.`));
    if (isBehind) return { pushed, isBehind };
    if (waiting > 0) warnings.push(`${plural(waiting, "event")} must wait for a newer waysign to send them.`);
    if (waiting > 0 || !isCurrent) break;
  }
  return { pushed };
}

/**
 * Pushes the events, halving the batch for as long as a service or its proxy refuses it as too large. `taken`
 * are those that were sent.
 */
async function pushSome(
  round: SyncRound,
  envelope: PushEnvelope,
  events: QueuedEvent[],
): Promise<PushResponse & { taken: QueuedEvent[] }> {
  const { knowledge, state, projectId, signal } = round;
  signal?.throwIfAborted();
  try {
    return {
      ...(await knowledge.push({ ...envelope, boardId: state.boardId, projectId, events })),
      taken: events,
    };
  } catch (error) {
    if (!(error instanceof WaysignError && error.code === "too_large") || events.length === 1) throw error;
    return pushSome(round, envelope, events.slice(0, events.length >> 1));
  }
}
