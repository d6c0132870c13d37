// The board's copy of the failures that other machines have hit recently. The stored key `meetings` holds
// those occurrences.
import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { ELSEWHERE } from "../../../knowledge/limits.ts";
import type { OtherMachineOccurrence } from "../../../knowledge/model/failures.ts";

const elsewhereFact = defineFact<{ atMs: number; meetings: OtherMachineOccurrence[] }>("elsewhere");

export function storeElsewhere(board: Board, meetings: OtherMachineOccurrence[]): void {
  if (meetings.length === 0 && !elsewhereFact.read(board)?.meetings.length) return;
  elsewhereFact.write(board, { atMs: board.runtime.clock.now().wallMs, meetings });
}

export function occurrencesElsewhere(board: Board, fingerprint: string): OtherMachineOccurrence[] {
  const { atMs = 0, meetings = [] } = elsewhereFact.read(board) ?? {};
  const sinceMs = Math.abs(board.runtime.clock.now().wallMs - atMs);
  return meetings
    .filter((occurrence) => occurrence.fingerprint === fingerprint)
    .map((occurrence) => ({ ...occurrence, ageMs: occurrence.ageMs + sinceMs }))
    .filter(({ ageMs }) => ageMs < ELSEWHERE.withinMs);
}
