// The failures that this board has met, or has been asked about.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { timeOrderedId } from "../../../../coord/ids.ts";
import { derivedId } from "../../../core/hash.ts";
import type { FailurePayload, Occurrence, Source } from "../../../knowledge/events.ts";
import { emit, sourceOf } from "../emit.ts";
import { countCauses } from "./cause-counts.ts";
import { countOccurrence } from "./daily-counts.ts";
import { saveLatestOccurrence } from "./latest-occurrences.ts";
import { applyPresentRules } from "./upgrade.ts";

export interface BoardFailure {
  sighting: Occurrence;
  seenAtMs: number;
  /** False for one that recall has only offered, which is known nowhere else. */
  recorded: boolean;
  /** The event of the latest. */
  occurrence: (Source & { id: string }) | null;
}

export interface Capture {
  sighting: Occurrence;
  /** The sender's own id for the event, by which a repeat is known. */
  eventId?: string;
  observedAtMs?: number;
  lookup?: FailurePayload["lookup"];
}

function select(board: Board, clause: string, ...parameters: unknown[]): BoardFailure[] {
  applyPresentRules(board);
  const rows = board.all<{ sighting: string; seenAtMs: number; recorded: number; occurrence: string | null }>(
    `SELECT sighting, seen_at AS seenAtMs, recorded, occurrence FROM failures ${clause}`,
    ...parameters,
  );
  return rows.map((row) => ({
    ...row,
    sighting: JSON.parse(row.sighting) as Occurrence,
    recorded: row.recorded === 1,
    occurrence: JSON.parse(row.occurrence ?? "null") as BoardFailure["occurrence"],
  }));
}

export function failureOnBoard(board: Board, fingerprint: string): BoardFailure | undefined {
  return select(board, "WHERE fingerprint = ?", fingerprint)[0];
}

export function allFailures(board: Board): BoardFailure[] {
  return select(board, "");
}

export function pendingFailures(board: Board, limit: number): BoardFailure[] {
  const unfixed = "NOT EXISTS (SELECT 1 FROM fixes WHERE fixes.fingerprint = failures.fingerprint)";
  return select(board, `WHERE pending AND ${unfixed} ORDER BY seen_at DESC LIMIT ?`, limit);
}

/** Counts one occurrence. Returns false for an event that this board has already seen. */
export function recordFailure(
  board: Board,
  agent: Agent,
  { sighting: occurrence, eventId, observedAtMs, lookup }: Capture,
): boolean {
  const { fingerprint } = occurrence.failure;
  return board.write(({ wallMs }) => {
    // Hashed, because the ledger of ids is kept for good and must hold no text.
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

/** Somebody has done something about a failure that recall offered, so now it is worth keeping. */
export function recordIfPending(board: Board, agent: Agent, fingerprint: string): void {
  board.write(() => {
    const offered = failureOnBoard(board, fingerprint);
    if (offered && !offered.recorded) recordFailure(board, agent, { sighting: offered.sighting });
  });
}

/** Keeps what recall offered for capture, so that `fix` knows the fingerprint. Nothing is sent. */
export function offerFailure(board: Board, occurrence: Occurrence): void {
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
