// Adds the library's evidence to a packet.

import { WaysignError } from "../../core/errors.ts";
import { isDocumentId } from "../../guides/library/folder.ts";
import type { LibraryAccess } from "../../guides/library/search/access.ts";
import {
  countUse,
  type LibraryQuery,
  readIndexedDocument,
  searchLibrary,
  searchPrivateIndex,
} from "../../guides/library/search/find.ts";
import { MATCHED_BY_ID, toLibraryMatch } from "../../guides/library/search/match.ts";
import { isEvidence, type Packet, withMatches } from "./packet.ts";

export async function withEvidence(
  packet: Packet,
  access: LibraryAccess,
  inquiry: LibraryQuery,
): Promise<Packet> {
  if (packet.sources.knowledge === "unavailable") return withPrivate(packet, access, inquiry);
  try {
    const merged = await (isDocumentId(inquiry.text) ? withDocument : withFound)(packet, access, inquiry);
    const shown = merged.matches.slice(inquiry.page?.offset, inquiry.page?.end);
    if (inquiry.counts) await countUse(access, shown.filter(isEvidence), "returned");
    return merged;
  } catch (error) {
    if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
    return {
      ...packet,
      mode: "degraded",
      sources: { ...packet.sources, library: "unavailable" },
      warnings: [...packet.warnings, `The library was not searched. ${error.message} ${error.next}`],
    };
  }
}

/**
 * Private library documents are stored on this machine, so they can be searched while the knowledge base is
 * unavailable.
 */
async function withPrivate(packet: Packet, access: LibraryAccess, inquiry: LibraryQuery): Promise<Packet> {
  const matches = (await searchPrivateIndex(access, inquiry)).map((candidate) => toLibraryMatch(candidate));
  return withMatches(packet, { matches, warnings: [] }, inquiry.limit);
}

async function withFound(packet: Packet, access: LibraryAccess, inquiry: LibraryQuery): Promise<Packet> {
  const { results: candidates, sources, warnings } = await searchLibrary(access, inquiry);
  const matches = candidates.map((candidate) => toLibraryMatch(candidate));
  return withMatches(packet, { matches, sources, warnings }, inquiry.limit);
}

async function withDocument(packet: Packet, access: LibraryAccess, inquiry: LibraryQuery): Promise<Packet> {
  const { sections, warnings } = await readIndexedDocument(
    access,
    inquiry.text.toLowerCase(),
    inquiry.namespaces,
  );
  const ofKind = sections.filter(({ head }) => !inquiry.kind || head.kind === inquiry.kind);
  const matches = ofKind.map((section) =>
    toLibraryMatch({ ...section, score: 1, isLowered: false }, MATCHED_BY_ID),
  );
  return withMatches(packet, { matches, sources: { library: "ok" }, warnings }, inquiry.limit);
}
