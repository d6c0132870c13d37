// What the board alone knows of a failure that an agent has just met. Hooks, `run` and `replay` ask no further.

import { APPROXIMATE_MATCHES_MAX } from "../base/limits.ts";
import type { AgentContext } from "../learning/worktree.ts";
import type { Sighted } from "../memory/capture/sighting.ts";
import { metElsewhere } from "../memory/elsewhere.ts";
import { offering } from "../memory/offer.ts";
import { failurePacket } from "../recall/failure-packet.ts";
import type { KnownFix } from "../recall/known-fixes.ts";
import { knownFixes, matchesOf, readerOf } from "../recall/known-fixes.ts";
import type { Packet } from "../recall/packet.ts";
import { boardPacket } from "../recall/packet.ts";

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
