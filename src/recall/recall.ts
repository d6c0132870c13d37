import { APPROXIMATE_MATCHES_MAX, ELSEWHERE } from "../base/limits.ts";
import { isoTime } from "../base/time/duration.ts";
import type { Elsewhere, Fix, Found, Reach } from "../knowledge/knowledge.ts";
import type { Query } from "../knowledge/search/similarity.ts";
import type { Sighted } from "../memory/capture/sighting.ts";
import { metElsewhere } from "../memory/elsewhere.ts";
import { fixesFor } from "../memory/fix-copy.ts";
import { offering } from "../memory/offer.ts";
import { retriesOf } from "../memory/retries.ts";
import { hasPitfallFolder } from "../pitfalls/folders.ts";
import { hasGuidance } from "../playbooks/folder.ts";
import type { Scope } from "../playbooks/placeholders.ts";
import { exactMatch, lookalikeMatch, type Match, partMatches } from "./match.ts";
import {
  type AnyMatch,
  askedPacket,
  boardPacket,
  distinctMatches,
  type Packet,
  type Sources,
  similarOnBoard,
  withDiagnosis,
  withLibrary,
  withMatches,
  withOffered,
} from "./packet.ts";
import type { FoundPitfalls } from "./pitfalls/find.ts";

/** An exact hit with a fix answers at once, from the board. Otherwise come the nearest few. */
export async function recall(sources: Sources, sighted: Sighted, scope?: Scope): Promise<Packet> {
  const { workspace } = sources;
  const { versions, failure } = sighted.sighting;
  const { headline: words, fingerprint } = failure;
  const limit = APPROXIMATE_MATCHES_MAX;
  const fixes = await recallFixes(sources, sighted);
  // Beside an exact fix, a mere lookalike is noise.
  const isWorthIt = ({ match, confidence }: AnyMatch): boolean =>
    fixes.capture !== undefined || match === "exact" || confidence !== "tentative";

  const pitfalls = await recallPitfalls(sources, sighted);
  let packet = withMatches(fixes, { ...pitfalls, matches: pitfalls.matches.filter(isWorthIt) }, limit);
  if (packet.capture) packet = await withLibrary(packet, sources, { text: words, limit, counts: false });

  if (!hasGuidance(workspace)) return packet;
  const { diagnose } = await import("./playbooks/find.ts");
  const diagnosis = await diagnose(workspace, { text: sighted.text, words, fingerprint, versions, scope });
  const matches = diagnosis?.matches.filter(isWorthIt) ?? [];
  // The limit is on guesses, and hides no card whose code or phrase is there.
  const merged = withDiagnosis(packet, diagnosis && { ...diagnosis, matches }, Number.POSITIVE_INFINITY);
  const surplus = merged.matches.filter(({ match }) => match !== "exact").slice(limit);
  return { ...merged, matches: merged.matches.filter((match) => !surplus.includes(match)) };
}

async function recallPitfalls({ workspace }: Sources, sighted: Sighted): Promise<FoundPitfalls> {
  if (workspace.caller.isHurried && !hasPitfallFolder(workspace)) return { matches: [], warnings: [] };
  return (await import("./pitfalls/find.ts")).forFailure(workspace, sighted);
}

async function recallFixes(sources: Sources, { sighting, parts }: Sighted): Promise<Packet> {
  const { board, config } = sources.workspace;
  const offers = offering(config.settings);
  const fixesOf = (failure: string): Fix[] => fixesFor(board, failure).filter(offers);
  const { fingerprint, signature, excerpt } = sighting.failure;
  const query: Query = { kind: "failure", text: signature };
  const limit = APPROXIMATE_MATCHES_MAX;

  function ranked(candidates: readonly Found[]): Match[] {
    const found = withOffered(candidates, offers).filter(({ fixes }) => fixes.length > 0);
    // The copy may have been brought up to date since the first look, or may be behind the knowledge base.
    const fixes = found.find((one) => one.fingerprint === fingerprint)?.fixes ?? fixesOf(fingerprint);
    const exact = exactMatch(sighting, fixes);
    if (exact) return [exact];
    const lookalikes = found.map((one) => lookalikeMatch(one, sighting));
    return distinctMatches([...partMatches(fixesOf, sighting, parts), ...lookalikes], limit);
  }
  let meetings = metElsewhere(board, fingerprint);
  async function ask({ knowledge, projectId, machineId }: Reach): Promise<Match[]> {
    const [found, latest] = await Promise.all([
      knowledge.similar({ projectId, query, onlyFixed: true, limit }),
      knowledge.elsewhere({ projectId, machineId, fingerprint }),
    ]);
    meetings = latest;
    return ranked(found);
  }

  const known = exactMatch(sighting, fixesOf(fingerprint));
  const answer = known
    ? boardPacket([known])
    : await askedPacket(sources, [fingerprint, ...parts], ask, () =>
        ranked(similarOnBoard(board, query, limit)),
      );
  const packet = {
    ...answer,
    fingerprint,
    retries: retriesOf(board, fingerprint),
    elsewhere: toldOf(meetings),
  };
  if (packet.matches[0]?.match === "exact") return packet;
  return {
    ...packet,
    capture: { output: excerpt, ...(sighting.command && { command: sighting.command }) },
  };
}

function toldOf(meetings: readonly Elsewhere[]): Packet["elsewhere"] {
  if (meetings.length === 0) return undefined;
  return meetings
    .slice(0, ELSEWHERE.named)
    .map(({ machine, agent, ageMs }) => ({ machine, agent, at: isoTime(Date.now() - ageMs) }));
}
