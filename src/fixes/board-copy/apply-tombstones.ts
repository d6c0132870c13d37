// The board's side of `waysign forget`. A sync brings the knowledge base's tombstones, and this file erases
// what they cover from the outbox, the board's copy and past notices. A tombstone may instead name tasks, and so
// reaches a board that no longer shares them.

import type { Board } from "../../../coord/board.ts";
import { defineFact } from "../../../coord/facts.ts";
import { eraseEvents, eventsAfter, type QueuedEvent } from "../../../coord/outbox.ts";
import { applyErasure } from "../../../coord/tasks/erase.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { EventBody, FixPayload } from "../../knowledge/model/events.ts";
import type { JoinResponse } from "../../knowledge/model/sync.ts";
import { covers, type ForgettableRecord, type Tombstone } from "../../knowledge/model/tombstones.ts";
import { allFailures } from "./failures/failures.ts";
import { allFixes } from "./fixes/fix-copy.ts";

interface Erasure {
  board: Board;
  /** When the tombstone was made, on this machine's clock. Anything written later is kept. */
  untilMs: number;
  isCovered(record: ForgettableRecord): boolean;
  /** The fingerprints and fix ids to erase. Each step adds those that it finds, for the later steps. */
  found: Set<string>;
}

/**
 * The tombstones that this board has applied, each with the address of the knowledge base that it came from.
 */
const appliedFact = defineFact<(Tombstone & { from: string })[]>("tombstones");

const IDS_IN_TEXT = /\bF-\w+|\b[0-9a-f]{12}\b/g;

export function appliedTombstones(board: Board, from?: string): Tombstone[] {
  return (appliedFact.read(board) ?? []).filter((tombstone) => tombstone.from === (from ?? tombstone.from));
}

/**
 * Applies each tombstone only once, so that it never erases what the board writes afterwards. Returns whether
 * any was new.
 */
export function applyTombstones(
  board: Board,
  tombstones: JoinResponse["tombstones"],
  machine: string,
  from: string,
): boolean {
  return board.write(({ wallMs }) => {
    const applied = new Set(appliedTombstones(board).map(({ id }) => id));
    const fresh = tombstones.filter(({ id }) => !applied.has(id));
    for (const { ageMs, ...tombstone } of fresh) {
      if (tombstone.tasks) applyErasure(board, { ...tombstone.tasks, ageMs }, machine);
      else erase(board, tombstone, wallMs - ageMs, machine);
    }
    const kept = fresh.map(({ ageMs, ...tombstone }) => ({ ...tombstone, from }));
    if (fresh.length > 0) appliedFact.write(board, [...(appliedFact.read(board) ?? []), ...kept]);
    return fresh.length > 0;
  });
}

function erase(board: Board, tombstone: Tombstone, untilMs: number, machine: string): void {
  const found = new Set([...tombstone.fixIds, ...(tombstone.selection?.fingerprints ?? [])]);
  const isInTombstone = covers(tombstone);
  // A record without a `machine` was written on this machine.
  const isCovered = (record: ForgettableRecord): boolean =>
    found.has(record.fixId ?? "") || isInTombstone({ machine, ...record });
  const erasure = { board, untilMs, isCovered, found };
  for (const step of [eraseOutbox, eraseFixes, eraseFailures, eraseNotices]) step(erasure);
}

function eraseOutbox({ board, untilMs, isCovered, found }: Erasure): void {
  eraseEvents(board, untilMs, (event) => {
    const record = forgettable(event);
    if (!isCovered(record)) return false;
    // Once one event of a fix is erased, its later versions and its votes are erased too.
    if (event.kind === "fix" && record.fixId) found.add(record.fixId);
    return true;
  });
}

function forgettable(event: QueuedEvent): ForgettableRecord {
  const { payload } = event as EventBody;
  return "sighting" in payload ? { ...payload, fingerprint: payload.sighting.failure.fingerprint } : payload;
}

/**
 * A covered fix is kept if the outbox still has an event for it, which was written after the tombstone. If
 * the knowledge base still has a fix that is deleted here, the next pull brings it back.
 */
function eraseFixes({ board, isCovered, found }: Erasure): void {
  const writtenSince = new Set(
    eventsAfter(board, 0, ["fix"]).map(({ payload }) => (payload as FixPayload).fixId),
  );
  for (const fix of allFixes(board)) {
    const { fingerprint } = fix.sighting.failure;
    if (writtenSince.has(fix.id) || !isCovered({ ...fix, fixId: fix.id, fingerprint })) continue;
    board.run("DELETE FROM fixes WHERE id = ?", fix.id);
    found.add(fix.id);
  }
}

function eraseFailures({ board, untilMs, isCovered, found }: Erasure): void {
  for (const { sighting: occurrence, seenAtMs, latestEvent: source } of allFailures(board)) {
    const { fingerprint } = occurrence.failure;
    if (isCovered({ at: isoTime(seenAtMs), ...source, fingerprint })) found.add(fingerprint);
  }
  const named = { found: JSON.stringify([...found]), untilMs };
  const isFound = "IN (SELECT value FROM json_each(:found))";
  // Match on the fingerprint inside the JSON. The `fingerprint` column may hold one from older rules.
  board.run(
    `DELETE FROM failures WHERE sighting ->> '$.failure.fingerprint' ${isFound} AND seen_at <= :untilMs`,
    named,
  );
  board.run(`DELETE FROM episodes WHERE fingerprint ${isFound} AND opened_at <= :untilMs`, named);
  board.run(`DELETE FROM meetings WHERE fingerprint ${isFound} AND at <= :untilMs`, named);
  board.run(`DELETE FROM preexisting WHERE fingerprint ${isFound} AND at <= :untilMs`, named);
  board.run(`DELETE FROM causes WHERE fingerprint ${isFound} AND met_at <= :untilMs`, named);
  board.run(`DELETE FROM retries WHERE fingerprint ${isFound}`, named);
}

function eraseNotices({ board, untilMs, found }: Erasure): void {
  const notices = board.all<{ id: number; text: string }>(
    "SELECT id, text FROM notices WHERE at <= ?",
    untilMs,
  );
  for (const { id, text } of notices) {
    if (text.match(IDS_IN_TEXT)?.some((named) => found.has(named)))
      board.run("DELETE FROM notices WHERE id = ?", id);
  }
}
