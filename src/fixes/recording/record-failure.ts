import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { timeOrderedId } from "../../../coord/ids.ts";
import { derivedId } from "../../core/hash.ts";
import type { FailurePayload, Occurrence } from "../../knowledge/model/events.ts";
import { countCauses } from "../board-copy/failures/cause-counts.ts";
import { countOccurrence } from "../board-copy/failures/daily-counts.ts";
import { failureOnBoard } from "../board-copy/failures/failures.ts";
import { saveLatestOccurrence } from "../board-copy/failures/latest-occurrences.ts";
import { emit, sourceOf } from "./emit.ts";

export interface FailureReport {
  occurrence: Occurrence;
  /** The sender's own id for the event. An event with an id that was seen before is not counted again. */
  eventId?: string;
  observedAtMs?: number;
  lookup?: FailurePayload["lookup"];
}

/** Counts one occurrence. Returns false for an event that this board has already seen. */
export function recordFailure(
  board: Board,
  agent: Agent,
  { occurrence, eventId, observedAtMs, lookup }: FailureReport,
): boolean {
  const { fingerprint } = occurrence.failure;
  return board.write(({ wallMs }) => {
    // The sender's id is hashed, because the ledger of event ids is kept for ever and must hold no text.
    const id = eventId === undefined ? timeOrderedId(wallMs) : derivedId(24, "event", eventId);
    const source = sourceOf(agent, observedAtMs ?? wallMs);
    if (
      !emit(
        board,
        { kind: "failure", payload: { ...source, sighting: occurrence, agentId: agent.id, lookup } },
        id,
      )
    )
      return false;
    board.run(
      `INSERT INTO failures (fingerprint, sighting, seen_at, pending, recorded, occurrence) VALUES (?, ?, ?, 0, 1, ?)
       ON CONFLICT DO UPDATE SET sighting = excluded.sighting, seen_at = excluded.seen_at, recorded = 1,
         occurrence = excluded.occurrence`,
      fingerprint,
      JSON.stringify(occurrence),
      wallMs,
      JSON.stringify({ id, ...source }),
    );
    saveLatestOccurrence(board, agent, fingerprint, id);
    countCauses(board, agent, occurrence.failure, Math.min(observedAtMs ?? wallMs, wallMs));
    countOccurrence(board, agent.name, fingerprint, Math.min(observedAtMs ?? wallMs, wallMs));
    return true;
  });
}

/** Records a failure that was only looked up so far. Call it when somebody fixes or links that failure. */
export function recordIfPending(board: Board, agent: Agent, fingerprint: string): void {
  board.write(() => {
    const pending = failureOnBoard(board, fingerprint);
    if (pending && !pending.recorded) recordFailure(board, agent, { occurrence: pending.sighting });
  });
}

/**
 * Keeps a failure that `recall` was asked about as pending, so that a later `fix` knows its fingerprint.
 * Nothing is sent to the knowledge base.
 */
export function savePendingFailure(board: Board, occurrence: Occurrence): void {
  board.write(({ wallMs }) =>
    board.run(
      `INSERT INTO failures (fingerprint, sighting, seen_at, pending, recorded) VALUES (?, ?, ?, 1, 0)
       ON CONFLICT DO UPDATE SET sighting = iif(recorded, sighting, excluded.sighting), seen_at = excluded.seen_at, pending = 1`,
      occurrence.failure.fingerprint,
      JSON.stringify(occurrence),
      wallMs,
    ),
  );
}
