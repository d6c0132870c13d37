// Looks up a failure in the board's copy of the fixes. Hooks, `run` and `replay` use only this, and never
// search the knowledge base.

import { APPROXIMATE_MATCHES_MAX } from "../../core/limits.ts";
import { occurrencesElsewhere } from "../../fixes/board-copy/failures/elsewhere.ts";
import { offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import { type KnownFix, knownFixes, matchesOf, readerOf } from "../../fixes/matching/known-fixes.ts";
import { failurePacket } from "../packet/failure-packet.ts";
import { boardPacket, type Packet } from "../packet/packet.ts";

export interface BoardLookup {
  known: KnownFix[];
  packet: Packet;
}

export function lookUpOnBoard(
  { board, settings, worktree }: Pick<AgentContext, "board" | "settings" | "worktree">,
  analysed: AnalysedResult,
  { command, cwd }: { command: string; cwd: string },
): BoardLookup {
  const { occurrence } = analysed;
  const reader = readerOf(worktree, { command, cwd, redact: board.runtime.redact }, analysed);
  const known = knownFixes(board, analysed, offerFilter(settings, board.runtime.clock.now().wallMs), reader);
  const matches = matchesOf(
    known.filter(({ misfit }) => !misfit),
    occurrence,
  ).slice(0, APPROXIMATE_MATCHES_MAX);
  const elsewhere = occurrencesElsewhere(board, occurrence.failure.fingerprint);
  return {
    known,
    packet: failurePacket(board, occurrence, boardPacket(matches), {
      isSolved: matches.length > 0,
      elsewhere,
    }),
  };
}
