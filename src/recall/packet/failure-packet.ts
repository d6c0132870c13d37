// Adds to a failure's packet what is known besides its fixes: retries, occurrences on other machines,
// pitfalls and playbook cards. None of this needs the knowledge base.
import type { Board } from "../../../coord/board.ts";
import { APPROXIMATE_MATCHES_MAX } from "../../core/limits.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { retriesOf } from "../../fixes/board-copy/failures/retries.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import { hasPitfallFolder } from "../../guides/pitfalls/folders.ts";
import { hasGuidance } from "../../guides/playbooks/folder.ts";
import type { PlaybookScope } from "../../guides/playbooks/placeholders.ts";
import { ELSEWHERE } from "../../knowledge/limits.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { OtherMachineOccurrence } from "../../knowledge/model/failures.ts";
import { type AnyMatch, type Packet, withDiagnosis, withMatches } from "./packet.ts";

export function failurePacket(
  board: Board,
  { failure, command }: Occurrence,
  answer: Packet,
  { isSolved, elsewhere }: { isSolved: boolean; elsewhere: readonly OtherMachineOccurrence[] },
): Packet {
  const nowMs = board.runtime.clock.now().wallMs;
  const others = elsewhere
    .slice(0, ELSEWHERE.named)
    .map(({ machine, agent, ageMs }) => ({ machine, agent, at: isoTime(nowMs - ageMs) }));
  return {
    ...answer,
    fingerprint: failure.fingerprint,
    retries: retriesOf(board, failure.fingerprint),
    elsewhere: others.length > 0 ? others : undefined,
    ...(!isSolved && { capture: { output: failure.excerpt, ...(command && { command }) } }),
  };
}

export async function withPitfalls(
  workspace: Workspace,
  packet: Packet,
  analysed: AnalysedResult,
): Promise<Packet> {
  if (workspace.caller.hasDeadline && !hasPitfallFolder(workspace)) return packet;
  const found = await (await import("../../guides/pitfalls/matching/find.ts")).findPitfallsForFailure(
    workspace,
    analysed,
  );
  const matches = found.matches.filter((match) => isWorthShowing(packet, match));
  return withMatches(packet, { ...found, matches }, APPROXIMATE_MATCHES_MAX);
}

export async function withPlaybooks(
  workspace: Workspace,
  packet: Packet,
  analysed: AnalysedResult,
  scope?: PlaybookScope,
): Promise<Packet> {
  if (!hasGuidance(workspace)) return packet;
  const {
    versions,
    failure: { headline: words, fingerprint },
  } = analysed.occurrence;
  const { diagnose } = await import("../../guides/playbooks/matching/find.ts");
  const diagnosis = await diagnose(workspace, { text: analysed.text, words, fingerprint, versions, scope });
  const matches = diagnosis?.matches.filter((match) => isWorthShowing(packet, match)) ?? [];
  // Only approximate matches are limited in number. A card whose error code or phrase is in the output always
  // stays.
  const merged = withDiagnosis(packet, diagnosis && { ...diagnosis, matches }, Number.POSITIVE_INFINITY);
  const surplus = merged.matches.filter(({ match }) => match !== "exact").slice(APPROXIMATE_MATCHES_MAX);
  return { ...merged, matches: merged.matches.filter((match) => !surplus.includes(match)) };
}

/**
 * A tentative, approximate match is shown only if the failure has no known fix. Beside one it would be noise.
 */
function isWorthShowing({ capture }: Packet, { match, confidence }: AnyMatch): boolean {
  return capture !== undefined || match === "exact" || confidence !== "tentative";
}
