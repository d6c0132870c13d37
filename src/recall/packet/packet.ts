// The one answer that every surface gives to "has anybody seen this?".

import type { Board } from "../../../coord/board.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { fixesFor, latestFixes } from "../../fixes/board-copy/fixes/fix-copy.ts";
import type { Offers } from "../../fixes/board-copy/fixes/offer.ts";
import type { Match } from "../../fixes/matching/match.ts";
import type { EvidenceMatch } from "../../guides/library/matching/match.ts";
import type { Inquiry, LibrarySources } from "../../guides/library/search/find.ts";
import type { PitfallMatch } from "../../guides/pitfalls/matching/match.ts";
import type { Diagnosis, Hint } from "../../guides/playbooks/matching/find.ts";
import type { PlaybookMatch } from "../../guides/playbooks/matching/match.ts";
import type { ProjectKnowledge } from "../../knowledge/context.ts";
import type { Found, Retries } from "../../knowledge/knowledge.ts";
import { best, type Query } from "../../knowledge/search/similarity.ts";

/** With the knowledge base away there is no index, so only the board's latest fixes are compared. */
const OFFLINE_FIXES_SEARCHED_MAX = 2000;

export interface OccurrenceElsewhere {
  machine: string;
  agent: string;
  at: string;
}

export type AnyMatch = Match | PitfallMatch | EvidenceMatch | PlaybookMatch;

export interface Packet {
  mode: "full" | "degraded";
  matches: AnyMatch[];
  sources: {
    board: "ok";
    knowledge: "ok" | "not_needed" | "unavailable";
    playbooks?: "ok" | "failed";
  } & LibrarySources;
  warnings: string[];
  fingerprint?: string;
  /** These two only where the project has playbooks or packages. */
  leading_family?: string | null;
  hints?: Hint[];
  /** Of a flaky failure. */
  retries?: Retries;
  /** One of its errors was there without an agent's change. */
  preexisting?: boolean;
  /** Agents on other machines that have met this very failure in the last minutes. */
  elsewhere?: OccurrenceElsewhere[];
  /** The failure as an event for `record`, offered whenever it has no known fix. */
  capture?: { output: string; command?: string };
}

export interface Sources {
  workspace: Workspace;
  /** Called only when the board has no answer. It may bring the board's copy up to date, at least for these ids and keys. */
  reach(about: string[]): Promise<ProjectKnowledge>;
  addEvidence?(packet: Packet, inquiry: Inquiry): Promise<Packet>;
}

/** What one source adds to a packet. */
export interface Contribution {
  matches: AnyMatch[];
  warnings: string[];
  sources?: LibrarySources;
}

export function boardPacket(matches: Match[]): Packet {
  return { mode: "full", matches, sources: { board: "ok", knowledge: "not_needed" }, warnings: [] };
}

/** Asks the knowledge base. With that away the board's copy answers, and the packet says so. */
export async function askedPacket(
  sources: Sources,
  about: string[],
  ask: (reach: ProjectKnowledge) => Promise<Match[]>,
  offline: () => Match[],
): Promise<Packet> {
  try {
    return {
      ...boardPacket(await ask(await sources.reach(about))),
      sources: { board: "ok", knowledge: "ok" },
    };
  } catch (error) {
    if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
    return {
      mode: "degraded",
      matches: offline(),
      sources: { board: "ok", knowledge: "unavailable" },
      warnings: [`Only the board's copy of fixes was searched. ${error.message} ${error.next}`],
    };
  }
}

export function similarOnBoard(board: Board, query: Query, limit: number): Found[] {
  const fixes = latestFixes(board, OFFLINE_FIXES_SEARCHED_MAX);
  const failures = new Map(
    fixes.map(({ sighting: { failure }, text }) => [failure.fingerprint, { ...failure, fixText: text }]),
  );
  return best(query, [...failures.values()], limit).map((found) => ({
    ...found,
    fixes: fixesFor(board, found.fingerprint),
  }));
}

export function withOffered(found: readonly Found[], offers: Offers): Found[] {
  return found.map((one) => ({ ...one, fixes: one.fixes.filter(offers) }));
}

const keyOf = (match: AnyMatch): string =>
  isEvidence(match) ? [match.namespace, match.id, match.section].join() : `${match.kind} ${match.id}`;

/** The first of each. */
export function distinctMatches<Kind extends AnyMatch>(matches: readonly Kind[], limit: number): Kind[] {
  return matches
    .filter((match, index) => matches.findIndex((other) => keyOf(other) === keyOf(match)) === index)
    .slice(0, limit);
}

export type Remedy = Exclude<AnyMatch, EvidenceMatch>;

export function isRemedy(match: AnyMatch): match is Remedy {
  return match.confidence !== "tentative" && match.fixes.length > 0;
}

export const hasUsableFix = ({ matches }: Pick<Packet, "matches">): boolean => matches.some(isRemedy);

export const isFailure = (match: AnyMatch): match is Match => match.kind === "failure";
export const isPitfall = (match: AnyMatch): match is PitfallMatch => match.kind === "pitfall";
export const isPlaybook = (match: AnyMatch): match is PlaybookMatch => match.kind === "playbook";
export const isEvidence = (match: AnyMatch): match is EvidenceMatch => "section" in match;

const CONFIDENCES = ["high", "likely", "tentative"];

/** The surer first, and of equals the failure. The matches of one source keep their order. */
export function withMatches(
  packet: Packet,
  { matches, warnings, sources }: Contribution,
  limit: number,
): Packet {
  const rank = ({ confidence }: AnyMatch): number => CONFIDENCES.indexOf(confidence);
  const [merged, rest] = [[] as AnyMatch[], matches.toSorted((first, second) => rank(first) - rank(second))];
  for (const match of packet.matches) {
    const isAhead = (other: AnyMatch): boolean =>
      (rank(other) - rank(match) || match.score - other.score) < 0;
    while (rest[0] && isAhead(rest[0])) merged.push(...rest.splice(0, 1));
    merged.push(match);
  }
  return {
    ...packet,
    matches: distinctMatches([...merged, ...rest], limit),
    sources: { ...packet.sources, ...sources },
    warnings: [...packet.warnings, ...warnings],
  };
}

/** The library is not asked once the board has answered. */
export async function withLibrary(
  packet: Packet,
  { addEvidence }: Sources,
  inquiry: Inquiry,
): Promise<Packet> {
  return addEvidence && packet.sources.knowledge !== "not_needed" ? addEvidence(packet, inquiry) : packet;
}

export function withDiagnosis(packet: Packet, diagnosis: Diagnosis | undefined, limit: number): Packet {
  if (!diagnosis) return packet;
  const { matches, warnings, faults, ...lead } = diagnosis;
  const merged = withMatches(packet, { matches, warnings: faults ?? warnings }, limit);
  return { ...merged, ...lead, sources: { ...merged.sources, playbooks: faults ? "failed" : "ok" } };
}
