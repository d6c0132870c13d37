// Builds the packet for `waysign search`. The text is first tried as a whole value (an id, fingerprint, error
// code, message, command or tool), and only then as separate words.

import type { Board } from "../../../coord/board.ts";
import { keywordsOf, termsOf } from "../../core/search/tokens.ts";
import { plural } from "../../core/text/text.ts";
import { failureOnBoard } from "../../fixes/board-copy/failures/failures.ts";
import { fixById, fixesFor } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { type OfferFilter, offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import { type Match, matchOf } from "../../fixes/matching/match.ts";
import { canonicalFixId } from "../../fixes/recording/record-fix.ts";
import { findPitfallsForQuery } from "../../guides/pitfalls/matching/find.ts";
import { canonicalId } from "../../guides/pitfalls/pitfall.ts";
import { diagnose } from "../../guides/playbooks/matching/find.ts";
import type { PlaybookScope } from "../../guides/playbooks/placeholders.ts";
import type { ProjectKnowledge } from "../../knowledge/context.ts";
import type { ExactMatchField, FoundFailure } from "../../knowledge/model/failures.ts";
import type { SearchQuery } from "../../knowledge/search/similarity.ts";
import {
  boardPacket,
  knowledgePacket,
  type Packet,
  type PacketSources,
  similarOnBoard,
  withDiagnosis,
  withLibrary,
  withMatches,
  withOffered,
} from "./packet.ts";

export interface SearchRequest {
  /** It must be redacted, because all the stored text that it is compared with is. */
  text: string;
  /** The fingerprint that the text would have as a failure's output. */
  fingerprint: string | undefined;
  limit: number;
  scope?: PlaybookScope;
  /** The library's namespaces to search. */
  namespaces?: readonly string[];
}

const REASONS: Record<ExactMatchField, string> = {
  fingerprint: "The fingerprint is the same.",
  code: "The error code is the same.",
  message: "The message is the same.",
  command: "It happened under this command.",
  tool: "It comes from this tool.",
};

export async function search(sources: PacketSources, request: SearchRequest): Promise<Packet> {
  const found = await findPitfallsForQuery(sources.workspace, request);
  const named = found.matches.filter(({ id }) => id === canonicalId(request.text));
  if (named.length > 0) return withMatches(boardPacket([]), { ...found, matches: named }, request.limit);
  const packet = withMatches(await searchFailures(sources, request), found, request.limit);
  const diagnosis = await diagnose(sources.workspace, request);
  const diagnosed = withDiagnosis(packet, diagnosis, request.limit);
  const unshown =
    diagnosis?.matches.filter((one) => one.match === "exact" && !diagnosed.matches.includes(one)) ?? [];
  const more =
    unshown.length > 0 ? [`These cards match too: ${unshown.map(({ id }) => id).join(", ")}.`] : [];
  return withLibrary({ ...diagnosed, warnings: [...diagnosed.warnings, ...more] }, sources, {
    ...request,
    counts: true,
  });
}

async function searchFailures(
  sources: PacketSources,
  { text, fingerprint, limit }: SearchRequest,
): Promise<Packet> {
  const { board, config } = sources.workspace;
  const offers = offerFilter(config.settings);
  const query: SearchQuery = { kind: "words", text };
  const onBoard = (): Match[] =>
    [
      byFixId(board, text),
      byFingerprint(board, offers, text.toLowerCase()),
      byFingerprint(board, offers, fingerprint),
    ]
      .flat()
      .slice(0, 1);

  async function ask({ knowledge, projectId }: ProjectKnowledge): Promise<Match[]> {
    const pulled = onBoard();
    if (pulled.length > 0) return pulled;
    for (const value of fingerprint ? [text, fingerprint] : [text]) {
      const whole = await knowledge.lookUp({ projectId, value, limit });
      if (whole) return withOffered(whole.found, offers).map((found) => wholeMatch(found, whole.field));
    }
    const offered = recordedOnBoard();
    if (offered.length > 0) return offered;
    const similar = await knowledge.similar({ projectId, query, onlyFixed: false, limit });
    return withOffered(similar, offers).map((found) => wordsMatch(found, text));
  }
  function recordedOnBoard(): Match[] {
    const recorded = failureOnBoard(board, text.toLowerCase())?.sighting.failure;
    return recorded
      ? [
          wholeMatch(
            { ...recorded, score: 1, fixes: fixesFor(board, recorded.fingerprint).filter(offers) },
            "fingerprint",
          ),
        ]
      : [];
  }
  function offline(): Match[] {
    const recorded = recordedOnBoard();
    return recorded.length > 0
      ? recorded
      : withOffered(similarOnBoard(board, query, limit), offers).map((found) => wordsMatch(found, text));
  }

  const known = onBoard();
  const about = [canonicalFixId(text), text.toLowerCase(), fingerprint ?? ""];
  return known.length > 0 ? boardPacket(known) : knowledgePacket(sources, about, ask, offline);
}

function byFixId(board: Board, text: string): Match[] {
  const fix = fixById(board, canonicalFixId(text));
  const verdict = { match: "exact", confidence: "high", reason: "A fix has this id." } as const;
  return fix ? [matchOf({ ...fix.sighting.failure, score: 1, fixes: [fix] }, verdict)] : [];
}

/**
 * Finds nothing if all of the failure's fixes come from a linked failure. The board then lacks this failure's
 * own headline, so the search goes on to the knowledge base.
 */
function byFingerprint(board: Board, offers: OfferFilter, fingerprint: string | undefined): Match[] {
  const fixes = fingerprint ? fixesFor(board, fingerprint).filter(offers) : [];
  const failure = fixes.find(({ sighting: occurrence }) => occurrence.failure.fingerprint === fingerprint)
    ?.sighting.failure;
  return failure ? [wholeMatch({ ...failure, score: 1, fixes }, "fingerprint")] : [];
}

/** Many failures share a code, a command or a tool, so only the fingerprint makes it certain. */
function wholeMatch(found: FoundFailure, field: ExactMatchField): Match {
  return matchOf(found, {
    match: "exact",
    confidence: field === "fingerprint" ? "high" : "likely",
    reason: REASONS[field],
  });
}

function wordsMatch(found: FoundFailure, text: string): Match {
  const wanted = keywordsOf(text);
  const inFailure = termsOf(`${found.headline}\n${found.signature}`);
  const inFixes = termsOf(found.fixes.map((fix) => fix.text).join("\n"));
  const shared = wanted.filter((word) => inFailure.has(word) || inFixes.has(word));
  const where = shared.every((word) => inFailure.has(word)) ? "It has" : "With its fixes, it has";
  const reason = `${where} ${shared.length} of the ${plural(wanted.length, "word")} searched for.`;
  return matchOf(found, { match: "approximate", confidence: "tentative", reason });
}
