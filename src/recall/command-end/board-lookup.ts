// Looks up a failure in the board's copy of the fixes. Hooks, `run` and `replay` use only this, and never
// search the knowledge base.

import { APPROXIMATE_MATCHES_MAX } from "../../core/limits.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { occurrencesElsewhere } from "../../fixes/board-copy/failures/elsewhere.ts";
import { offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import type { LineStep } from "../../fixes/learning/commands/shell-line.ts";
import { worktreeOf } from "../../fixes/learning/live/worktree.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import { type KnownFix, knownFixes, matchesOf, readerOf } from "../../fixes/matching/known-fixes.ts";
import { colleaguesOn, type FailureFact, type NoticeReader } from "../notices/failure-facts.ts";
import { failurePacket, withPitfalls, withPlaybooks } from "../packet/failure-packet.ts";
import { boardPacket, type Packet } from "../packet/packet.ts";
import { serverOnPort } from "./ports.ts";

export interface BoardLookup {
  known: KnownFix[];
  packet: Packet;
}

export function lookUpOnBoard(
  { board, settings, worktree }: Pick<AgentContext, "board" | "settings" | "worktree">,
  analysed: AnalysedResult,
  steps: readonly LineStep[],
): BoardLookup {
  const { occurrence } = analysed;
  const reader = readerOf(worktree, steps, analysed);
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

export function readingOf(workspace: Workspace): Pick<AgentContext, "board" | "settings" | "worktree"> {
  return { board: workspace.board, settings: workspace.config.settings, worktree: worktreeOf(workspace) };
}

/** As `lookUpOnBoard`, with the worktree's pitfalls and playbooks too. */
export async function lookUpWithGuides(
  workspace: Workspace,
  analysed: AnalysedResult,
  steps: readonly LineStep[],
): Promise<BoardLookup> {
  const { known, packet } = lookUpOnBoard(readingOf(workspace), analysed, steps);
  return {
    known,
    packet: await withPlaybooks(workspace, await withPitfalls(workspace, packet, analysed), analysed),
  };
}

/** Whose server has the port, and who else is working on a failure that has no fix. */
export function liveFactsOf(
  reader: NoticeReader,
  analysed: AnalysedResult,
  { capture }: Packet,
): FailureFact[] {
  const colleagues = capture ? colleaguesOn(reader, analysed.occurrence.failure) : [];
  return [...serverOnPort(reader, analysed.text), ...colleagues];
}
