import { APPROXIMATE_MATCHES_MAX } from "../../core/limits.ts";
import { keysOf } from "../../fingerprint/causes/keys.ts";
import { occurrencesElsewhere } from "../../fixes/board-copy/failures/elsewhere.ts";
import { offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import { lineContextOf, readShellLine } from "../../fixes/learning/commands/shell-line.ts";
import { worktreeOf } from "../../fixes/learning/live/worktree.ts";
import { inheritedCauses } from "../../fixes/learning/preexisting.ts";
import { answersAll, knownFixes, matchesOf, readerOf } from "../../fixes/matching/known-fixes.ts";
import { lookalikeMatch, type Match } from "../../fixes/matching/match.ts";
import { trimOlderFix } from "../../fixes/matching/older-fixes.ts";
import type { PlaybookScope } from "../../guides/playbooks/placeholders.ts";
import type { ProjectKnowledge } from "../../knowledge/context.ts";
import type { FoundFailure } from "../../knowledge/model/failures.ts";
import { failurePacket, withPitfalls, withPlaybooks } from "./failure-packet.ts";
import {
  boardPacket,
  distinctMatches,
  hasUsableFix,
  knowledgePacket,
  type Packet,
  type PacketSources,
  similarOnBoard,
  withLibrary,
  withOffered,
} from "./packet.ts";

/**
 * Builds the packet for a failure's output. If the board has a fix for the same fingerprint or cause, that is
 * the answer. Otherwise the knowledge base is searched for the few most similar failures.
 */
export async function recall(
  sources: PacketSources,
  analysed: AnalysedResult,
  scope?: PlaybookScope,
): Promise<Packet> {
  const { workspace } = sources;
  const fixes = await recallFixes(sources, analysed);
  let packet = await withPitfalls(workspace, fixes, analysed);
  const inquiry = {
    text: analysed.occurrence.failure.headline,
    limit: APPROXIMATE_MATCHES_MAX,
    counts: false,
  };
  if (packet.capture) packet = await withLibrary(packet, sources, inquiry);
  return withPlaybooks(workspace, packet, analysed, scope);
}

async function recallFixes(sources: PacketSources, analysed: AnalysedResult): Promise<Packet> {
  const { workspace } = sources;
  const { board, config } = workspace;
  const { occurrence, parts } = analysed;
  const { fingerprint, signature, causes } = occurrence.failure;
  const offers = offerFilter(config.settings);
  // Output that came over HTTP has no worktree on this machine.
  const worktree = workspace.caller.isRemote ? undefined : worktreeOf(workspace);
  const lineContext = lineContextOf({ board, worktree }, { cwd: workspace.caller.cwd });
  const reader = readerOf(worktree, readShellLine(occurrence.command ?? "", lineContext), analysed);
  const limit = APPROXIMATE_MATCHES_MAX;
  let known = knownFixes(board, analysed, offers, reader);

  // The board is read again here, since opening the knowledge base may have pulled new fixes into its copy.
  function withLookalikes(candidates: readonly FoundFailure[]): Match[] {
    known = knownFixes(board, analysed, offers, reader);
    const onBoard = matchesOf(known, occurrence);
    if (hasUsableFix({ matches: onBoard })) return onBoard;
    const lookalikes = withOffered(candidates, offers)
      .map((found) => ({ ...found, fixes: found.fixes.flatMap((fix) => trimOlderFix(fix, worktree) ?? []) }))
      .filter((found) => found.fixes.length > 0 && found.fingerprint !== fingerprint)
      .map((found) => lookalikeMatch(found, occurrence));
    return [...onBoard, ...lookalikes];
  }

  let elsewhere = occurrencesElsewhere(board, fingerprint);
  async function ask({ knowledge, projectId, machineId }: ProjectKnowledge): Promise<Match[]> {
    const [found, latest] = await Promise.all([
      knowledge.similar({ projectId, query: { kind: "failure", text: signature }, onlyFixed: true, limit }),
      knowledge.elsewhere({ projectId, machineId, fingerprint }),
    ]);
    elsewhere = latest;
    return withLookalikes(found);
  }

  const atOnce = matchesOf(known, occurrence);
  const about = [fingerprint, ...parts, ...keysOf(causes)];
  const answer = hasUsableFix({ matches: atOnce })
    ? boardPacket(atOnce)
    : await knowledgePacket(sources, about, ask, () =>
        withLookalikes(similarOnBoard(board, signature, limit)),
      );
  const fitting = known.filter(({ misfit }) => !misfit);
  const isSolved = answersAll(fitting, occurrence.failure);
  const matches = answer.matches.filter(
    ({ confidence }) => fitting.length === 0 || confidence !== "tentative",
  );
  const preexisting = inheritedCauses({ board, worktree }, occurrence.failure).length > 0 || undefined;
  return failurePacket(
    board,
    occurrence,
    { ...answer, matches: distinctMatches(matches, limit), preexisting },
    { isSolved, elsewhere },
  );
}
