// Adds the library's evidence to a packet.

import { WaysignError } from "../../core/errors.ts";
import { isPageId } from "../../guides/library/folder.ts";
import { BY_ID, evidenceMatch } from "../../guides/library/matching/match.ts";
import type { LibraryAccess } from "../../guides/library/search/access.ts";
import {
  countUse,
  findEvidence,
  findPrivateEvidence,
  type Inquiry,
  readEvidence,
} from "../../guides/library/search/find.ts";
import { isEvidence, type Packet, withMatches } from "./packet.ts";

export async function withEvidence(packet: Packet, access: LibraryAccess, inquiry: Inquiry): Promise<Packet> {
  if (packet.sources.knowledge === "unavailable") return withPrivate(packet, access, inquiry);
  try {
    const merged = await (isPageId(inquiry.text) ? withDocument : withFound)(packet, access, inquiry);
    if (inquiry.counts) await countUse(access, merged.matches.filter(isEvidence), "returned");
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
 * Private library pages are stored on this machine, so they can be searched while the knowledge base is
 * unavailable.
 */
async function withPrivate(packet: Packet, access: LibraryAccess, inquiry: Inquiry): Promise<Packet> {
  const matches = (await findPrivateEvidence(access, inquiry)).map((candidate) => evidenceMatch(candidate));
  return withMatches(packet, { matches, warnings: [] }, inquiry.limit);
}

async function withFound(packet: Packet, access: LibraryAccess, inquiry: Inquiry): Promise<Packet> {
  const { candidates, sources, warnings } = await findEvidence(access, inquiry);
  const matches = candidates.map((candidate) => evidenceMatch(candidate));
  return withMatches(packet, { matches, sources, warnings }, inquiry.limit);
}

async function withDocument(packet: Packet, access: LibraryAccess, inquiry: Inquiry): Promise<Packet> {
  const { sections, warnings } = await readEvidence(access, inquiry.text.toLowerCase(), inquiry.namespaces);
  const matches = sections.map((section) => evidenceMatch({ ...section, score: 1, isLowered: false }, BY_ID));
  return withMatches(packet, { matches, sources: { library: "ok" }, warnings }, inquiry.limit);
}
