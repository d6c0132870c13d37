// The first step of a notice: choosing what to show an agent about a failure. Nothing here writes to the
// board.

import type { Failure } from "../../fingerprint/types.ts";
import { fixesByCause } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import { isMuted } from "../../fixes/board-copy/mutes.ts";
import { isBeingWorkedOn } from "../../fixes/learning/episodes/episode.ts";
import { episodesOf } from "../../fixes/learning/episodes/open-episodes.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import { type KnownFix, knownFixes } from "../../fixes/matching/known-fixes.ts";
import { exactMatch } from "../../fixes/matching/match.ts";
import type { PitfallMatch } from "../../guides/pitfalls/matching/match.ts";
import type { PlaybookMatch } from "../../guides/playbooks/matching/match.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { isCopyStale } from "../../knowledge/sync-state.ts";
import { type AnyMatch, isPitfall, isPlaybook, type Packet } from "../packet/packet.ts";
import { type FailureFact, factsAbout, type NoticeReader } from "./failure-facts.ts";
import { NOTICE_FIXES_MAX } from "./limits.ts";
import type { NoticeContent, PresentedFixes } from "./notice-wording.ts";

/** A failure that an agent has just hit, with all that was found about it. */
export interface FailureLookup {
  occurrence: Occurrence;
  /** The command as the agent ran it. Once it passes, its next failure may get the same notice again. */
  command: string;
  known: KnownFix[];
  packet: Packet;
  /**
   * Facts that hold only at this moment: who else is working on the failure, or whose server has the port.
   */
  liveFacts?: FailureFact[];
  /** Whether to ask the agent to record a fix when none is known. */
  offersCapture?: boolean;
}

/** The parts of a notice. The fixes are still as stored: `presentFixes` prepares those that are shown. */
export interface NoticeChoice extends Omit<NoticeContent, "fingerprint" | "fixes"> {
  fixes: Fix[];
}

/**
 * All that is worth showing, including what the agent has seen before. Undefined if it is to get no notice.
 */
export function chooseNotice(context: NoticeReader, lookup: FailureLookup): NoticeChoice | undefined {
  const { known, packet, liveFacts = [], offersCapture } = lookup;
  const { failure } = lookup.occurrence;
  if (!allowsNotice(context, failure)) return undefined;

  const namesOnly = context.settings["learning.approved_only"];
  const fixes = fixesToShow(context, known);
  const pitfall = pitfallToShow(packet.matches);
  const isAnswered = fixes.length > 0 || pitfall !== undefined;
  const [card, ...others] = playbookCardsToShow(packet.matches);
  const playbook = card && { card, others, isPointer: isAnswered || namesOnly };
  const hasAdvice = isAnswered || (playbook !== undefined && !playbook.isPointer);
  // A fix for output that names no cause would never be offered, so none is asked for.
  const asksForFix = offersCapture && !hasAdvice && packet.capture && failure.causes?.length;
  return {
    fixes,
    pitfall,
    playbook,
    facts: [...factsAbout(context, failure, packet), ...liveFacts],
    fixRequest: asksForFix ? { isCopyStale: isCopyStale(context.board) } : undefined,
    namesOnly,
  };
}

/**
 * Yields each failure on which the agent is working and for which another agent's fix has appeared since.
 * `fixes` is empty if none of the new ones fits this worktree. It is lazy, since checking a fix may run git.
 */
export function* chooseNewFixes(context: AgentContext): Generator<{ occurrence: Occurrence; fixes: Fix[] }> {
  const { board, agent, settings, worktree } = context;
  const offers = offerFilter(settings, board.runtime.clock.now().wallMs);
  for (const { sighting: occurrence, considered, runs } of episodesOf(board, agent).filter(isBeingWorkedOn)) {
    const isNew = (fix: Fix): boolean =>
      offers(fix) &&
      !considered.includes(fix.versionId) &&
      fix.authorId !== agent.id &&
      fix.agent !== agent.name;
    const hasNewFix = fixesByCause(board, occurrence.failure).some(({ fix }) => isNew(fix));
    if (!hasNewFix || !allowsNotice(context, occurrence.failure)) continue;
    const known = knownFixes(board, { occurrence }, isNew, { worktree, run: runs.at(-1) });
    yield { occurrence, fixes: fixesToShow(context, known) };
  }
}

/** False if the user has turned off notices of fixes, or has muted this failure. */
export function allowsNotice(
  { board, settings }: Pick<AgentContext, "board" | "settings">,
  failure: Failure,
): boolean {
  return settings["notices.fixes"] && !isMuted(board, failure);
}

/** Reads what the wording needs to know about these fixes, and keeps their order. It may run git. */
export function presentFixes(
  { board, worktree }: Pick<AgentContext, "board" | "worktree">,
  occurrence: Occurrence,
  fixes: Fix[],
): PresentedFixes {
  const match = exactMatch(occurrence, fixes);
  return {
    match: { ...match, fixes: fixes.flatMap(({ id }) => match.fixes.filter((view) => view.id === id)) },
    commits: new Map(fixes.slice(0, NOTICE_FIXES_MAX).map((fix) => [fix.id, worktree?.commitHolding(fix)])),
    nowMs: board.runtime.clock.now().wallMs,
  };
}

/**
 * The fixes that fit the agent's worktree, approved ones first and then by trust. At most one is a command or
 * set-up fix, since a second is mostly the same step spelt differently. A command fix that leads is shown
 * alone.
 */
function fixesToShow({ board, agent }: NoticeReader, known: readonly KnownFix[]): Fix[] {
  const fitting = known
    .filter(({ fix, misfit }) => !misfit && !isMuted(board, fix.sighting.failure))
    .map(({ fix }) => fix)
    // An agent's own fix that nobody else has needed is most likely its work in progress.
    .filter(({ quietUntil, authorId, approved }) => approved || !quietUntil || authorId !== agent.id)
    .sort((a, b) => Number(b.approved) - Number(a.approved) || b.trust - a.trust);
  const isStep = ({ change }: Fix): boolean => change?.kind === "command" || change?.kind === "setup";
  if (fitting[0]?.change?.kind === "command") return fitting.slice(0, 1);
  return fitting.filter((fix, at) => at === 0 || !isStep(fix) || !fitting.slice(0, at).some(isStep));
}

/** The best pitfall that is more than a guess, and that says something besides its symptom. */
function pitfallToShow(matches: readonly AnyMatch[]): PitfallMatch | undefined {
  return matches
    .filter(isPitfall)
    .find(
      ({ confidence, fixes, root_cause, dead_ends, prevention }) =>
        confidence !== "tentative" && (fixes.length > 0 || root_cause || dead_ends || prevention),
    );
}

/**
 * The playbook matches that are more than a guess. A component, which has no family, must have checks to
 * count.
 */
function playbookCardsToShow(matches: readonly AnyMatch[]): PlaybookMatch[] {
  return matches
    .filter(isPlaybook)
    .filter(
      ({ confidence, family, checks }) =>
        confidence !== "tentative" && (family !== null || checks.length > 0),
    );
}
