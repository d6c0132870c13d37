// The one answer that every surface gives to "has anybody seen this?".
import type { Board } from "../../coord/board.ts";
import { WaysignError } from "../base/errors.ts";
import type { Sighting } from "../knowledge/events.ts";
import { fixesFor } from "../memory/fix-copy.ts";
import { type FixView, fixView } from "./fix-view.ts";

export interface Match {
  kind: "failure";
  id: string;
  title: string;
  match: "exact" | "approximate";
  confidence: "high" | "likely" | "tentative";
  score: number;
  reason: string;
  fixes: FixView[];
  warnings: string[];
}

export interface Packet {
  mode: "full" | "degraded";
  matches: Match[];
  sources: { board: "ok"; knowledge: "ok" | "not_needed" | "unavailable" };
  warnings: string[];
  fingerprint?: string;
  /** The failure as an event for `record`, offered when it has no fix. */
  capture?: { output: string; command?: string };
}

/** Needs only the board, so an agent never waits for it. */
export function exactMatch(board: Board, { failure }: Sighting): Match | undefined {
  const fixes = fixesFor(board, failure.fingerprint);
  if (fixes.length === 0) return undefined;
  return {
    kind: "failure",
    id: failure.fingerprint,
    title: failure.headline,
    match: "exact",
    confidence: "high",
    score: 1,
    reason: "The fingerprint is the same.",
    fixes: fixes.map(fixView),
    warnings: [],
  };
}

/** `refresh` brings the board's copy up to date, and is called only when that has no answer. */
export async function recall(
  board: Board,
  sighting: Sighting,
  refresh: () => Promise<unknown>,
): Promise<Packet> {
  const known = exactMatch(board, sighting);
  if (known) return packet(sighting, known, "not_needed");
  try {
    await refresh();
    return packet(sighting, exactMatch(board, sighting), "ok");
  } catch (error) {
    if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
    const warning = `Only the board's copy was searched. ${error.message} ${error.next}`;
    return { ...packet(sighting, exactMatch(board, sighting), "unavailable"), warnings: [warning] };
  }
}

function packet(
  { failure, command }: Sighting,
  match: Match | undefined,
  knowledge: Packet["sources"]["knowledge"],
): Packet {
  return {
    mode: knowledge === "unavailable" ? "degraded" : "full",
    matches: match ? [match] : [],
    sources: { board: "ok", knowledge },
    warnings: [],
    fingerprint: failure.fingerprint,
    ...(!match && { capture: { output: failure.excerpt, ...(command && { command }) } }),
  };
}

export function hasUsableFix({ matches }: Packet): boolean {
  return matches.some(({ confidence, fixes }) => confidence !== "tentative" && fixes.length > 0);
}
