// What the board alone knows of a failure that an agent has just met. Hooks, `run` and `replay` ask no further.

import { APPROXIMATE_MATCHES_MAX } from "../base/limits.ts";
import { failingRunOf } from "../learning/commands/failing-run.ts";
import { readLine } from "../learning/commands/line.ts";
import type { AgentContext } from "../learning/worktree.ts";
import type { Sighted } from "../memory/capture/sighting.ts";
import { metElsewhere } from "../memory/elsewhere.ts";
import { offering } from "../memory/offer.ts";
import { failurePacket } from "../recall/failure-packet.ts";
import type { KnownFix } from "../recall/known-fixes.ts";
import { knownFixes, matchesOf } from "../recall/known-fixes.ts";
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
  const { sighting, text } = sighted;
  const place = { worktree: worktree?.root ?? cwd, cwd, redact: board.world.redact };
  const reader = { worktree, run: failingRunOf(readLine(command, place), sighting.failure, text) };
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
