// A packet is the answer to "has anybody seen this?": the matching failures, pitfalls, playbook cards and
// library evidence, with what was searched. The CLI, MCP, the service and the page all return this one shape.

import type { Board } from "../../../coord/board.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { fixesFor, latestFixes } from "../../fixes/board-copy/fixes/fix-copy.ts";
import type { OfferFilter } from "../../fixes/board-copy/fixes/offer.ts";
import type { Match } from "../../fixes/matching/match.ts";
import type { LibraryQuery, LibrarySearchStatus } from "../../guides/library/search/find.ts";
import type { LibraryMatch } from "../../guides/library/search/match.ts";
import type { PitfallMatch } from "../../guides/pitfalls/matching/match.ts";
import type { Diagnosis, ShadowHint } from "../../guides/playbooks/matching/find.ts";
import type { PlaybookMatch } from "../../guides/playbooks/matching/match.ts";
import type { ProjectKnowledge } from "../../knowledge/context.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { FoundFailure, RetryCounts } from "../../knowledge/model/failures.ts";
import { rankBySimilarity } from "../../knowledge/search/similarity.ts";

/**
 * The board has no search index, so without the knowledge base only this many of its latest fixes are
 * compared.
 */
const OFFLINE_FIXES_SEARCHED_MAX = 2000;

export interface OccurrenceElsewhere {
  machine: string;
  agent: string;
  at: string;
}

export type AnyMatch = Match | PitfallMatch | LibraryMatch | PlaybookMatch;

export interface Packet {
  /** `degraded` means that a source could not be searched, so there may be more matches than these. */
  mode: "full" | "degraded";
  matches: AnyMatch[];
  sources: {
    board: "ok";
    knowledge: "ok" | "not_needed" | "unavailable";
    playbooks?: "ok" | "failed";
  } & LibrarySearchStatus;
  warnings: string[];
  fingerprint?: string;
  /** This and `hints` are set only if the project has playbooks or packages. */
  leading_family?: string | null;
  hints?: ShadowHint[];
  /** Set for a flaky failure: how often it was retried, and how often it then passed. */
  retries?: RetryCounts;
  /** One of the failure's errors was there without any agent's change. */
  preexisting?: boolean;
  /** Agents on other machines that have hit this same failure in the last few minutes. */
  elsewhere?: OccurrenceElsewhere[];
  /**
   * The failure as input for `waysign record`. It is set exactly when the failure has no known fix, and so
   * also serves as the test for that.
   */
  capture?: { output: string; command?: string };
}

/** Where a packet's matches are looked up. */
export interface PacketSources {
  workspace: Workspace;
  /**
   * Called only when the board has no answer. It may first pull the board's copy, at least for these ids and
   * cause keys.
   */
  openKnowledge(about: string[]): Promise<ProjectKnowledge>;
  addEvidence?(packet: Packet, inquiry: LibraryQuery): Promise<Packet>;
}

/** What one source adds to a packet. */
export interface PacketContribution {
  matches: AnyMatch[];
  warnings: string[];
  sources?: LibrarySearchStatus;
}

export function boardPacket(matches: Match[]): Packet {
  return { mode: "full", matches, sources: { board: "ok", knowledge: "not_needed" }, warnings: [] };
}

/**
 * Builds a packet with `ask`. If the knowledge base is unavailable, `offline` answers from the board's copy,
 * and the packet is marked as degraded.
 */
export async function knowledgePacket(
  sources: PacketSources,
  about: string[],
  ask: (reach: ProjectKnowledge) => Promise<Match[]>,
  offline: () => Match[] | Promise<Match[]>,
): Promise<Packet> {
  try {
    return {
      ...boardPacket(await ask(await sources.openKnowledge(about))),
      sources: { board: "ok", knowledge: "ok" },
    };
  } catch (error) {
    if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
    return {
      mode: "degraded",
      matches: await offline(),
      sources: { board: "ok", knowledge: "unavailable" },
      warnings: [`Only the board's copy of fixes was searched. ${error.message} ${error.next}`],
    };
  }
}

export type FailureOnBoard = Occurrence["failure"] & { fixText: string | null; commands: string[] };

/** The failures of the board's latest fixes, each with the text of those of its fixes that are not rejected. */
export function failuresOnBoard(board: Board): FailureOnBoard[] {
  const failures = new Map<string, FailureOnBoard>();
  for (const { sighting, text, rejected } of latestFixes(board, OFFLINE_FIXES_SEARCHED_MAX)) {
    const { failure, command } = sighting;
    const known = failures.get(failure.fingerprint) ?? { ...failure, fixText: null, commands: [] };
    failures.set(failure.fingerprint, known);
    if (command) known.commands.push(command);
    if (!rejected) known.fixText = known.fixText === null ? text : `${known.fixText}\n${text}`;
  }
  return [...failures.values()];
}

export function similarOnBoard(board: Board, signature: string, limit: number): FoundFailure[] {
  return rankBySimilarity(signature, failuresOnBoard(board), limit).map((found) => ({
    ...found,
    fixes: fixesFor(board, found.fingerprint),
  }));
}

export function withOffered(found: readonly FoundFailure[], offers: OfferFilter): FoundFailure[] {
  return found.map((one) => ({ ...one, fixes: one.fixes.filter(offers) }));
}

const keyOf = (match: AnyMatch): string =>
  isEvidence(match) ? [match.namespace, match.id, match.section].join() : `${match.kind} ${match.id}`;

/** Keeps the first of each set of duplicates, up to `limit` matches. */
export function distinctMatches<Kind extends AnyMatch>(matches: readonly Kind[], limit: number): Kind[] {
  const firsts = new Map<string, Kind>();
  for (const match of matches) if (!firsts.has(keyOf(match))) firsts.set(keyOf(match), match);
  return [...firsts.values()].slice(0, limit);
}

export type MatchWithFix = Exclude<AnyMatch, LibraryMatch>;

/** Whether a match is more than a guess and has a fix. Library evidence never has one. */
export function isMatchWithFix(match: AnyMatch): match is MatchWithFix {
  return match.confidence !== "tentative" && match.fixes.length > 0;
}

export const hasUsableFix = ({ matches }: Pick<Packet, "matches">): boolean => matches.some(isMatchWithFix);

export const isFailure = (match: AnyMatch): match is Match => match.kind === "failure";
export const isPitfall = (match: AnyMatch): match is PitfallMatch => match.kind === "pitfall";
export const isPlaybook = (match: AnyMatch): match is PlaybookMatch => match.kind === "playbook";
export const isEvidence = (match: AnyMatch): match is LibraryMatch => "section" in match;

const CONFIDENCES = ["high", "likely", "tentative"];

/**
 * Merges another source's matches into the packet, by confidence and then by score. In a tie the packet's own
 * match comes first, and the packet's matches keep their order among themselves.
 */
export function withMatches(
  packet: Packet,
  { matches, warnings, sources }: PacketContribution,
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

/**
 * Adds the library's evidence, unless the board alone has answered and the knowledge base was never opened.
 */
export async function withLibrary(
  packet: Packet,
  { addEvidence }: PacketSources,
  inquiry: LibraryQuery,
): Promise<Packet> {
  return addEvidence && packet.sources.knowledge !== "not_needed" ? addEvidence(packet, inquiry) : packet;
}

export function withDiagnosis(packet: Packet, diagnosis: Diagnosis | undefined, limit: number): Packet {
  if (!diagnosis) return packet;
  const { matches, warnings, faults, ...lead } = diagnosis;
  const merged = withMatches(packet, { matches, warnings: faults ?? warnings }, limit);
  return { ...merged, ...lead, sources: { ...merged.sources, playbooks: faults ? "failed" : "ok" } };
}
