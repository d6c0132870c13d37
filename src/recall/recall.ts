import { APPROXIMATE_MATCHES_MAX } from "../base/limits.ts";
import type { Found } from "../knowledge/knowledge.ts";
import type { Query } from "../knowledge/search/similarity.ts";
import { fixesFor } from "../memory/fix-copy.ts";
import type { Sighted } from "../memory/sighting.ts";
import { exactMatch, lookalikeMatch, type Match, partMatches } from "./match.ts";
import {
  askedPacket,
  boardPacket,
  distinctMatches,
  type Packet,
  type Reach,
  type Sources,
  similarOnBoard,
} from "./packet.ts";

/** An exact hit with a fix answers at once, from the board. Otherwise come the nearest few. */
export async function recall(sources: Sources, { sighting, parts }: Sighted): Promise<Packet> {
  const { board } = sources;
  const { fingerprint, signature, excerpt } = sighting.failure;
  const query: Query = { kind: "failure", text: signature };
  const limit = APPROXIMATE_MATCHES_MAX;

  function ranked(found: readonly Found[]): Match[] {
    // The copy may have been brought up to date since the first look, or may be behind the knowledge base.
    const fixes = found.find((one) => one.fingerprint === fingerprint)?.fixes ?? fixesFor(board, fingerprint);
    const exact = exactMatch(sighting, fixes);
    if (exact) return [exact];
    const lookalikes = found.map((one) => lookalikeMatch(one, sighting));
    return distinctMatches([...partMatches(board, sighting, parts), ...lookalikes], limit);
  }
  const ask = async ({ knowledge, projectId }: Reach): Promise<Match[]> =>
    ranked(await knowledge.similar({ projectId, query, onlyFixed: true, limit }));

  const known = exactMatch(sighting, fixesFor(board, fingerprint));
  const packet = known
    ? boardPacket([known])
    : await askedPacket(sources, ask, () => ranked(similarOnBoard(board, query, limit)));
  if (packet.matches[0]?.match === "exact") return { ...packet, fingerprint };
  return {
    ...packet,
    fingerprint,
    capture: { output: excerpt, ...(sighting.command && { command: sighting.command }) },
  };
}
