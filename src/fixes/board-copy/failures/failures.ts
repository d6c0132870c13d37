// The failures that this board knows: those that its agents have hit, and those that somebody has looked up
// with `recall`. In the table `failures`, the column `sighting` holds the latest occurrence, and the column
// `occurrence` the id and source of its event.

import type { Board } from "../../../../coord/board.ts";
import type { EventOrigin, Occurrence } from "../../../knowledge/model/events.ts";
import { applyPresentRules } from "./refingerprint.ts";

export interface BoardFailure {
  /** The latest occurrence, under the name that it has in the table and in a `Fix`. */
  sighting: Occurrence;
  seenAtMs: number;
  /**
   * False for a failure that was only looked up with `recall`. It has not been sent to the knowledge base.
   */
  recorded: boolean;
  /** The event that recorded the latest occurrence. It is sent again if the knowledge base has lost it. */
  latestEvent: (EventOrigin & { id: string }) | null;
}

function select(board: Board, clause: string, ...parameters: unknown[]): BoardFailure[] {
  applyPresentRules(board);
  const rows = board.all<{ sighting: string; seenAtMs: number; recorded: number; occurrence: string | null }>(
    `SELECT sighting, seen_at AS seenAtMs, recorded, occurrence FROM failures ${clause}`,
    ...parameters,
  );
  return rows.map(({ occurrence, ...row }) => ({
    ...row,
    sighting: JSON.parse(row.sighting) as Occurrence,
    recorded: row.recorded === 1,
    latestEvent: JSON.parse(occurrence ?? "null") as BoardFailure["latestEvent"],
  }));
}

export function failureOnBoard(board: Board, fingerprint: string): BoardFailure | undefined {
  return select(board, "WHERE fingerprint = ?", fingerprint)[0];
}

export function allFailures(board: Board): BoardFailure[] {
  return select(board, "");
}

/** The failures that `recall` found no fix for at the time, newest first. */
export function askedFailures(board: Board): BoardFailure[] {
  return select(board, "WHERE pending ORDER BY seen_at DESC");
}
