// The failures that match a query. An id names one failure, and ends the search. Otherwise those in which a
// whole field equals the query lead, and those that have its words follow.

import type { Board } from "../../../coord/board.ts";
import { fetchEnough } from "../../core/search/enough.ts";
import { failureOnBoard } from "../../fixes/board-copy/failures/failures.ts";
import { isPreexisting } from "../../fixes/board-copy/failures/preexisting.ts";
import { retriesOf } from "../../fixes/board-copy/failures/retries.ts";
import { fixById, fixesFor } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { type OfferFilter, offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import { type Match, matchOf } from "../../fixes/matching/match.ts";
import { canonicalFixId } from "../../fixes/recording/record-fix.ts";
import { REQUEST_LIMITS } from "../../knowledge/limits.ts";
import type { ExactMatchField, FailureMarks, FoundFailure } from "../../knowledge/model/failures.ts";
import { countWords, describeWordCount } from "../../knowledge/search/word-query.ts";
import { boardSource, type FailureSource, type Hit, knowledgeSource } from "./failure-sources.ts";
import {
  boardPacket,
  distinctMatches,
  knowledgePacket,
  type Packet,
  type PacketSources,
  withOffered,
} from "./packet.ts";

export interface FailureSearch {
  /** It must be redacted, because all the stored text that it is compared with is. */
  text: string;
  /** The fingerprint that the text would have as a failure's output. */
  fingerprint: string | undefined;
  limit: number;
  onlyExact?: boolean;
  /** Only matches with a fix that agents are offered. A rejected or failing fix is none. */
  onlyFixed?: boolean;
}

const REASONS: Record<ExactMatchField, string> = {
  fingerprint: "The fingerprint is the same.",
  code: "The error code is the same.",
  message: "The message is the same.",
  command: "It happened under this command.",
  tool: "It comes from this tool.",
};

/** `isSpeltRight` is true if the best match has all of the query as it was typed. */
export async function searchFailures(
  sources: PacketSources,
  search: FailureSearch,
): Promise<{ packet: Packet; isSpeltRight: boolean }> {
  const { board, config } = sources.workspace;
  const { text, fingerprint, limit, onlyExact, onlyFixed } = search;
  const offers = offerFilter(config.settings);
  const passes = ({ fixes }: FoundFailure): boolean => !onlyFixed || fixes.some(offers);
  // Output of several lines names its failure as well as an id does.
  const names = [text.toLowerCase(), ...(fingerprint && text.includes("\n") ? [fingerprint] : [])];
  let isSpeltRight = true;

  function namedOnBoard(): Match[] | undefined {
    const fix = fixById(board, canonicalFixId(text));
    if (!fix) return matchesOf(names.flatMap((name) => withOwnFix(board, offers, name)));
    const found = { ...fix.sighting.failure, score: 1, fixes: [fix] };
    const match = matchOf(found, { match: "exact", confidence: "high", reason: "A fix has this id." });
    return passes(found) ? [{ ...match, ...marksOf(board, found) }] : [];
  }
  function matchesOf(hits: readonly Hit[]): Match[] | undefined {
    if (hits.length === 0) return undefined;
    const matches = withOffered(hits.filter(passes), offers).map((hit) => ({
      ...matchFor(hit, text),
      ...marksOf(board, hit),
    }));
    return distinctMatches(matches, limit);
  }
  async function matchesIn(source: FailureSource): Promise<Match[]> {
    const enough = (fetch: (limit: number) => Promise<Hit[]>): Promise<Hit[]> =>
      fetchEnough(fetch, passes, { wanted: limit, limitMax: REQUEST_LIMITS.rows + 1 });
    const byField = await enough((rows) => source.withField(text, rows));
    const asOutput = fingerprint ? await enough((rows) => source.withField(fingerprint, rows)) : [];
    const exact = [...asOutput, ...byField];
    const isNamed = byField[0]?.field === "fingerprint" || (names.length > 1 && asOutput.length > 0);
    const pending = exact.length === 0 ? pendingOnBoard(board, text.toLowerCase()) : [];
    if (isNamed || onlyExact || byField.length >= limit || pending.length > 0) {
      isSpeltRight = exact.length + pending.length > 0;
      return matchesOf([...exact, ...pending]) ?? [];
    }
    const byWords = await enough(source.withWords);
    isSpeltRight = exact.length > 0 || byWords.slice(0, 1).some((best) => hasAllAsTyped(best, text));
    return matchesOf([...exact, ...byWords]) ?? [];
  }

  const named = namedOnBoard();
  if (named) return { packet: boardPacket(named), isSpeltRight };
  const packet = await knowledgePacket(
    sources,
    [canonicalFixId(text), text.toLowerCase(), fingerprint ?? ""],
    // The board is read again, since opening the knowledge base may have pulled new fixes into its copy.
    async (reach) => namedOnBoard() ?? matchesIn(knowledgeSource(reach, text, onlyFixed)),
    () => matchesIn(boardSource(board, text)),
  );
  return { packet, isSpeltRight };
}

/**
 * Finds nothing if all of the failure's fixes come from a linked failure. The board then lacks this failure's
 * own headline, so the search goes on to the knowledge base.
 */
function withOwnFix(board: Board, offers: OfferFilter, fingerprint: string): Hit[] {
  const fixes = fixesFor(board, fingerprint).filter(offers);
  const failure = fixes
    .map(({ sighting }) => sighting.failure)
    .find((own) => own.fingerprint === fingerprint);
  return failure ? [{ ...failure, field: "fingerprint", score: 1, fixes }] : [];
}

/** A failure that was only asked about, or is not sent yet, is known to the board alone. */
function pendingOnBoard(board: Board, fingerprint: string): Hit[] {
  const failure = failureOnBoard(board, fingerprint)?.sighting.failure;
  return failure
    ? [{ ...failure, field: "fingerprint", score: 1, fixes: fixesFor(board, failure.fingerprint) }]
    : [];
}

function marksOf(board: Board, { fingerprint, marks }: FoundFailure): FailureMarks {
  return (
    marks ?? {
      preexisting: isPreexisting(board, fingerprint),
      flaky: retriesOf(board, fingerprint) !== undefined,
    }
  );
}

const wordCountOf = ({ headline, signature, fixes, typos }: FoundFailure, query: string) =>
  countWords(query, { headline, signature, fixText: fixes.map(({ text }) => text).join("\n") }, typos);

function hasAllAsTyped(failure: FoundFailure, query: string): boolean {
  const { found, wanted, typos } = wordCountOf(failure, query);
  return found === wanted && typos.length === 0;
}

function matchFor(hit: Hit, query: string): Match {
  const { field } = hit;
  if (field) {
    // Many failures share a code, a command or a tool, so only the fingerprint makes it certain.
    const confidence = field === "fingerprint" ? "high" : "likely";
    return matchOf(hit, { match: "exact", confidence, reason: REASONS[field] });
  }
  const count = wordCountOf(hit, query);
  const where =
    wordCountOf({ ...hit, fixes: [] }, query).found === count.found ? "It has" : "With its fixes, it has";
  const reason = `${where} ${describeWordCount(count)}`;
  return matchOf(hit, { match: "approximate", confidence: "tentative", reason });
}
