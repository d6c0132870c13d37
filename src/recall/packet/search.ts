// Builds one page of the packet for `waysign search`. Every source gives its best matches that pass the
// filters, up to the end of the page. Those are merged, exact ones first, and the page is cut from that.

import { shortList } from "../../core/text/text.ts";
import { isDocumentId } from "../../guides/library/folder.ts";
import { openPitfallSearch } from "../../guides/pitfalls/matching/search.ts";
import { diagnose } from "../../guides/playbooks/matching/find.ts";
import type { PlaybookScope } from "../../guides/playbooks/placeholders.ts";
import { DOCUMENT_KINDS } from "../../knowledge/library/types.ts";
import {
  type AnyMatch,
  boardPacket,
  knowledgePacket,
  type Packet,
  type PacketSources,
  withDiagnosis,
  withLibrary,
  withMatches,
} from "./packet.ts";
import { type FailureSearch, searchFailures } from "./search-failures.ts";

export interface SearchRequest extends FailureSearch {
  offset?: number;
  kind?: AnyMatch["kind"];
  scope?: PlaybookScope;
  /** The library's namespaces to search. */
  namespaces?: readonly string[];
}

export interface PacketPage {
  packet: Packet;
  /** Whether more matches follow this page. */
  more: boolean;
  /** Whether some failure has all of the query as it was typed, which then has no typo. */
  isSpeltRight: boolean;
}

const CARDS_NAMED_MAX = 20;

export async function search(sources: PacketSources, request: SearchRequest): Promise<PacketPage> {
  const { workspace } = sources;
  const { text, kind, onlyExact, onlyFixed, offset = 0 } = request;
  const end = offset + request.limit;
  // One match more than the page holds tells whether the list goes on.
  const limit = end + 1;
  const wants = (some: AnyMatch["kind"]): boolean => kind === undefined || kind === some;
  const passes = ({ match, fixes }: AnyMatch): boolean =>
    (!onlyExact || match === "exact") && (!onlyFixed || fixes.length > 0);
  const filtered = <Found extends { matches: AnyMatch[] }>(found: Found): Found => ({
    ...found,
    matches: found.matches.filter(passes),
  });
  const pageOf = (all: Packet, isSpeltRight: boolean): PacketPage => ({
    packet: { ...all, matches: all.matches.slice(offset, end) },
    more: all.matches.length > end,
    isSpeltRight,
  });

  const pitfalls = wants("pitfall") ? await openPitfallSearch(workspace, request) : undefined;
  const named = await pitfalls?.byId();
  if (named) return pageOf(withMatches(boardPacket([]), filtered(named), limit), true);

  const failures = wants("failure") ? await searchFailures(sources, { ...request, limit }) : undefined;
  const isSpeltRight = failures?.isSpeltRight ?? false;
  const forgivesTypos = !isSpeltRight;
  let packet = failures?.packet ?? boardPacket([]);
  if (pitfalls) packet = withMatches(packet, filtered(await pitfalls.find({ limit, forgivesTypos })), limit);

  const diagnosis = wants("playbook")
    ? await diagnose(workspace, { ...request, listsAll: true, forgivesTypos })
    : undefined;
  if (diagnosis) {
    const cards = filtered(diagnosis);
    packet = withDiagnosis(packet, cards, limit);
    if (offset === 0) packet = namingUnshown(packet, cards.matches, end);
  }

  // Library evidence never has a fix, and is exact only when it is asked for by its id.
  if (DOCUMENT_KINDS.some(wants) && !onlyFixed && (!onlyExact || isDocumentId(text))) {
    // Opening the knowledge base tells whether the library's shared index can be reached.
    if (!failures)
      packet = await knowledgePacket(
        sources,
        [],
        async () => [],
        () => [],
      );
    packet = await withLibrary(packet, sources, {
      text,
      namespaces: request.namespaces,
      kind: DOCUMENT_KINDS.find((some) => some === kind),
      limit,
      page: { offset, end },
      forgivesTypos,
      counts: true,
    });
  }
  return pageOf(packet, isSpeltRight);
}

/** A card of another family may be the cause, so the first page names the exact ones that it has no room for. */
function namingUnshown(packet: Packet, cards: readonly AnyMatch[], end: number): Packet {
  const shown = packet.matches.slice(0, end);
  const ids = cards.filter((card) => card.match === "exact" && !shown.includes(card)).map(({ id }) => id);
  if (ids.length === 0) return packet;
  const warning = `These cards match too: ${shortList(ids.slice(0, CARDS_NAMED_MAX), ids.length)}.`;
  return { ...packet, warnings: [...packet.warnings, warning] };
}
