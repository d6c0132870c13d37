// What the board alone knows of a failure that an agent has just met. Hooks, `run` and `replay` ask no further.

import { APPROXIMATE_MATCHES_MAX } from "../../core/limits.ts";
import { metElsewhere } from "../../fixes/board-copy/failures/elsewhere.ts";
import { offering } from "../../fixes/board-copy/fixes/offer.ts";
import type { Sighted } from "../../fixes/capture/sighting.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import type { KnownFix } from "../../fixes/matching/known-fixes.ts";
import { knownFixes, matchesOf, readerOf } from "../../fixes/matching/known-fixes.ts";
import { failurePacket } from "../packet/failure-packet.ts";
import type { Packet } from "../packet/packet.ts";
import { boardPacket } from "../packet/packet.ts";

export interface BoardAnswer {
  known: KnownFix[];
  packet: Packet;
}

export function boardAnswer(
  { board, settings, worktree }: Pick<AgentContext, "board" | "settings" | "worktree">,
  sighted: Sighted,
  { command, cwd }: { command: string; cwd: string },
): BoardAnswer {
  const { sighting } = sighted;
  const reader = readerOf(worktree, { command, cwd, redact: board.world.redact }, sighted);
  const known = knownFixes(board, sighted, offering(settings, board.world.clock.now().wallMs), reader);
  const matches = matchesOf(
    known.filter(({ misfit }) => !misfit),
    sighting,
  ).slice(0, APPROXIMATE_MATCHES_MAX);
  const elsewhere = metElsewhere(board, sighting.failure.fingerprint);
  return {
    known,
    packet: failurePacket(board, sighting, boardPacket(matches), { isSolved: matches.length > 0, elsewhere }),
  };
}
