import { APPROXIMATE_MATCHES_MAX } from "../../core/limits.ts";
import { keysOf } from "../../fingerprint/causes/keys.ts";
import { occurrencesElsewhere } from "../../fixes/board-copy/failures/elsewhere.ts";
import { offering } from "../../fixes/board-copy/fixes/offer.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import { worktreeOf } from "../../fixes/learning/live/worktree.ts";
import { inheritedCauses } from "../../fixes/learning/preexisting.ts";
import { answersAll, knownFixes, matchesOf, readerOf } from "../../fixes/matching/known-fixes.ts";
import type { Match } from "../../fixes/matching/match.ts";
import { lookalikeMatch } from "../../fixes/matching/match.ts";
import { asCure } from "../../fixes/views/older-fixes.ts";
import type { Scope } from "../../guides/playbooks/placeholders.ts";
import type { ProjectKnowledge } from "../../knowledge/context.ts";
import type { Found } from "../../knowledge/knowledge.ts";
import type { Query } from "../../knowledge/search/similarity.ts";
import { failurePacket, withPitfalls, withPlaybooks } from "./failure-packet.ts";
import type { Packet, Sources } from "./packet.ts";
import {
  askedPacket,
  boardPacket,
  distinctMatches,
  hasUsableFix,
  similarOnBoard,
  withLibrary,
  withOffered,
} from "./packet.ts";

/** A fix for the same fingerprint or cause answers at once, from the board. Otherwise come the nearest few. */
export async function recall(sources: Sources, analysed: AnalysedResult, scope?: Scope): Promise<Packet> {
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

async function recallFixes(sources: Sources, analysed: AnalysedResult): Promise<Packet> {
  const { workspace } = sources;
  const { board, config } = workspace;
  const { occurrence, parts } = analysed;
  const { fingerprint, signature, causes } = occurrence.failure;
  const offers = offering(config.settings);
  // Output that came over HTTP has no worktree on this machine.
  const worktree = workspace.caller.isRemote ? undefined : worktreeOf(workspace);
  const reader = readerOf(
    worktree,
    { command: occurrence.command, cwd: workspace.caller.cwd, redact: workspace.redact },
    analysed,
  );
  const query: Query = { kind: "failure", text: signature };
  const limit = APPROXIMATE_MATCHES_MAX;
  let known = knownFixes(board, analysed, offers, reader);

  // The board's copy has been brought up to date since the first look.
  function withLookalikes(candidates: readonly Found[]): Match[] {
    known = knownFixes(board, analysed, offers, reader);
    const onBoard = matchesOf(known, occurrence);
    if (hasUsableFix({ matches: onBoard })) return onBoard;
    const lookalikes = withOffered(candidates, offers)
      .map((found) => ({ ...found, fixes: found.fixes.flatMap((fix) => asCure(fix, worktree) ?? []) }))
      .filter((found) => found.fixes.length > 0 && found.fingerprint !== fingerprint)
      .map((found) => lookalikeMatch(found, occurrence));
    return [...onBoard, ...lookalikes];
  }

  let elsewhere = occurrencesElsewhere(board, fingerprint);
  async function ask({ knowledge, projectId, machineId }: ProjectKnowledge): Promise<Match[]> {
    const [found, latest] = await Promise.all([
      knowledge.similar({ projectId, query, onlyFixed: true, limit }),
      knowledge.elsewhere({ projectId, machineId, fingerprint }),
    ]);
    elsewhere = latest;
    return withLookalikes(found);
  }

  const atOnce = matchesOf(known, occurrence);
  const about = [fingerprint, ...parts, ...keysOf(causes)];
  const answer = hasUsableFix({ matches: atOnce })
    ? boardPacket(atOnce)
    : await askedPacket(sources, about, ask, () => withLookalikes(similarOnBoard(board, query, limit)));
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
