// What an agent is told of a failure: when it meets one, and when a fix for it turns up.

import { fixesByCause } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { offering } from "../../fixes/board-copy/fixes/offer.ts";
import { tellOnce } from "../../fixes/board-copy/told.ts";
import { isBeingWorkedOn } from "../../fixes/learning/episodes/episode.ts";
import { episodesOf } from "../../fixes/learning/episodes/open-episodes.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import type { KnownFix } from "../../fixes/matching/known-fixes.ts";
import { knownFixes } from "../../fixes/matching/known-fixes.ts";
import { exactMatch } from "../../fixes/matching/match.ts";
import type { Occurrence } from "../../knowledge/events.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import { isCopyStale } from "../../knowledge/sync-state.ts";
import { NOTICE_CHARS_MAX } from "../../work/mail/limits.ts";
import type { Packet } from "../packet/packet.ts";
import type { FailureFact } from "./failure-facts.ts";
import { factsAbout } from "./failure-facts.ts";
import type { Frame } from "./fix-notice.ts";
import { captureNotice, fixNotice } from "./fix-notice.ts";
import { NOTICE_FIXES_MAX, PITFALL_NOTICE_CHARS_MAX } from "./limits.ts";
import { fixesToTell, noteShown, wantsToHear } from "./notice-choice.ts";
import { pitfallNotice, pitfallToTell } from "./pitfall-notice.ts";
import { playbookNotice, playbookPointer, playbooksToTell } from "./playbook-notice.ts";

export interface Occasion {
  sighting: Occurrence;
  /** As the agent ran it. Once that passes, its next failure is news again. */
  command: string;
  known: KnownFix[];
  packet: Packet;
  /** What holds only just now: who else is at work on it, or whose server has the port. */
  liveFacts?: FailureFact[];
  /** Whether a failure without any fix is worth a notice. */
  offersCapture?: boolean;
}

export function failureNotice(context: AgentContext, occasion: Occasion): string | undefined {
  const { board, agent, settings } = context;
  const { sighting: occurrence, command, known, packet, liveFacts = [], offersCapture } = occasion;
  const { failure } = occurrence;
  if (!wantsToHear(context, failure)) return undefined;
  const isNews = (subject: string): boolean => tellOnce(board, agent, subject, command);

  const namesOnly = settings["learning.approved_only"];
  const chosen = fixesToTell(context, known);
  const pitfall = pitfallToTell(packet.matches);
  const [card, ...otherCards] = playbooksToTell(packet.matches);
  const isAnswered = chosen.length > 0 || pitfall !== undefined;
  const allFacts = [...factsAbout(context, failure, packet), ...liveFacts];

  // One commit for all that is noted as told.
  const { fixes, facts, isNewCard, isNewPitfall } = board.write(() => {
    noteShown(context, failure, chosen);
    return {
      fixes: chosen.filter(({ id, version }) => isNews(`${id} ${version}`)),
      facts: allFacts.filter(({ subject }) => isNews(subject)).map(({ text }) => text),
      isNewCard: card && isNews(`playbook ${card.id}`),
      isNewPitfall: pitfall && isNews(pitfall.id),
    };
  });
  if (card && isNewCard && (isAnswered || namesOnly)) facts.unshift(playbookPointer(card));
  const lesson = (charsMax: number, said?: string[]): string | undefined =>
    pitfall && isNewPitfall ? pitfallNotice(pitfall, { charsMax, said, namesOnly }) : undefined;

  if (fixes.length > 0) {
    const told = lesson(
      PITFALL_NOTICE_CHARS_MAX,
      fixes.slice(0, NOTICE_FIXES_MAX).map(({ text }) => text),
    );
    return joined(
      noticeOf(context, occurrence, fixes, { more: facts, charsTaken: told ? told.length + 1 : 0 }),
      told,
    );
  }
  const aside =
    facts.length > 0 ? [`waysign: failure ${failure.fingerprint}.`, ...facts].join("\n  ") : undefined;
  const room = NOTICE_CHARS_MAX - (aside?.length ?? 0) - 1;
  if (isAnswered) return joined(lesson(room), aside);
  if (card && !namesOnly)
    return joined(isNewCard ? playbookNotice(card, otherCards, room) : undefined, aside);
  // A fix for output that names no cause would never be offered, so none is asked for.
  const asksForFix = offersCapture && packet.capture && failure.causes?.length && isNews(failure.fingerprint);
  return asksForFix ? [captureNotice(failure.fingerprint, isCopyStale(board)), ...facts].join("\n  ") : aside;
}

/** For a failure that the agent is still working on. It may have come from any agent, or from another machine. */
export function newFixNotice(context: AgentContext): string | undefined {
  const { board, agent, settings, worktree } = context;
  const offers = offering(settings, board.surroundings.clock.now().wallMs);
  for (const { sighting: occurrence, considered, runs } of episodesOf(board, agent).filter(isBeingWorkedOn)) {
    const isUnheard = (fix: Fix): boolean =>
      !considered.includes(fix.versionId) && fix.authorId !== agent.id && fix.agent !== agent.name;
    const isNews = (fix: Fix): boolean => offers(fix) && isUnheard(fix);
    if (
      !fixesByCause(board, occurrence.failure).some(({ fix }) => isNews(fix)) ||
      !wantsToHear(context, occurrence.failure)
    )
      continue;

    const fixes = fixesToTell(
      context,
      knownFixes(board, { occurrence }, isNews, { worktree, run: runs.at(-1) }),
    );
    board.write(() => {
      noteShown(context, occurrence.failure, fixes);
      for (const { id, version } of fixes)
        tellOnce(board, agent, `${id} ${version}`, occurrence.command ?? "");
    });
    if (fixes.length > 0)
      return noticeOf(context, occurrence, fixes, { opening: "there is a fix now for your failure" });
  }
  return undefined;
}

export function reasonRequest({ id, sighting: occurrence }: Fix): string {
  const { fingerprint } = occurrence.failure;
  return `waysign: that was hard won, and the change is kept for other agents. Add the reason, in one line:
  waysign fix ${fingerprint} "why it failed" --revise ${id}`;
}

export function noticeOf(
  { board, worktree }: Pick<AgentContext, "board" | "worktree">,
  here: Occurrence,
  fixes: Fix[],
  frame: Frame = {},
): string {
  const commits = new Map(
    fixes.slice(0, NOTICE_FIXES_MAX).map((fix) => [fix.id, worktree?.commitHolding(fix)]),
  );
  const match = exactMatch(here, fixes);
  const inOrder = fixes.flatMap(({ id }) => match.fixes.filter((view) => view.id === id));
  return fixNotice(
    { ...match, fixes: inOrder },
    { ...frame, commits, nowMs: board.surroundings.clock.now().wallMs },
  );
}

function joined(...parts: (string | undefined)[]): string | undefined {
  return parts.filter(Boolean).join("\n") || undefined;
}
