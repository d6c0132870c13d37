// What an agent is told of a failure: when it meets one, and when a fix for it turns up.

import { type Agent, agentById } from "../../coord/agents/agent.ts";
import { isLiveAgent } from "../../coord/agents/liveness.ts";
import { NOTICE_CHARS_MAX, NOTICE_FIXES_MAX, PITFALL_NOTICE_CHARS_MAX } from "../base/limits.ts";
import { formatAge, isoTime } from "../base/time/duration.ts";
import type { Fix } from "../knowledge/knowledge.ts";
import { type Episode, fingerprintOf } from "../learning/episode.ts";
import { commitOf } from "../learning/live/commit.ts";
import { episodesOf, othersOn, saveEpisode } from "../learning/live/open-episodes.ts";
import { fixById, fixesFor } from "../memory/fix-copy.ts";
import { sameFailures } from "../memory/links.ts";
import { isMuted } from "../memory/notices.ts";
import { offering } from "../memory/offer.ts";
import { tellOnce } from "../memory/told.ts";
import { exactMatch, type Match } from "../recall/match.ts";
import {
  approximateNotice,
  captureNotice,
  describeElsewhere,
  describeRetries,
  fixNotice,
} from "../recall/notice.ts";
import { isFailure, type Packet } from "../recall/packet.ts";
import { pitfallNotice, pitfallToTell } from "../recall/pitfalls/notice.ts";
import { playbookNotice, playbookPointer, playbooksToTell } from "../recall/playbooks/notice.ts";
import { isCopyStale } from "../sync/state.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Meeting {
  agent: Agent;
  packet: Packet & { fingerprint: string };
  command: string;
  /** Whether a failure without any fix is worth a notice. */
  offersCapture: boolean;
}

const COLLEAGUES_NAMED_MAX = 2;

export function wantsToHear({ board, config }: Workspace, fingerprint: string): boolean {
  return config.settings["notices.fixes"] && !isMuted(board, fingerprint);
}

export function failureNotice(
  workspace: Workspace,
  { agent, packet, command, offersCapture }: Meeting,
): string | undefined {
  const { board, config } = workspace;
  const { fingerprint, matches, mode, retries, elsewhere } = packet;
  if (!wantsToHear(workspace, fingerprint)) return undefined;
  const isNews = (subject: string): boolean => tellOnce(board, agent, subject, command);
  const namesOnly = config.settings["learning.approved_only"];
  const isAnswered = pitfallToTell(matches) || matches.some((one) => isFailure(one) && one.match === "exact");
  const [card, ...otherCards] = playbooksToTell(matches);
  const colleagues = colleaguesOn(workspace, agent, fingerprint);
  const isOwnAndQuiet = ({ id, state }: Match["fixes"][number]): boolean =>
    state === "quiet" && fixById(board, id)?.authorId === agent.id;
  const best = matches
    .filter(isFailure)
    .map((match) => ({ ...match, fixes: match.fixes.filter((fix) => !isOwnAndQuiet(fix)) }))
    .find(({ id, fixes }) => fixes.length > 0 && !isMuted(board, id));
  const exact = best?.match === "exact" ? best : undefined;

  // One commit for all that is noted as told.
  const { newCard, facts, fixes } = board.write(() => {
    if (exact) noteShown(workspace, agent, exact);
    const newCard = card && isNews(`playbook ${card.id}`) ? card : undefined;
    const facts = [
      ...(newCard && (isAnswered || namesOnly) ? [playbookPointer(newCard)] : []),
      ...(retries && isNews(`${fingerprint} is flaky`) ? [describeRetries(retries)] : []),
      ...(elsewhere && isNews(`${fingerprint} is met elsewhere`) ? [describeElsewhere(elsewhere)] : []),
      ...colleagues.filter(({ id }) => isNews(`${fingerprint} with ${id}`)).map(({ text }) => text),
    ];
    return {
      newCard,
      facts,
      fixes: exact?.fixes.filter(({ id, version }) => isNews(`${id} ${version}`)) ?? [],
    };
  });

  const aside = facts.length > 0 ? [`waysign: failure ${fingerprint}.`, ...facts].join("\n  ") : undefined;
  const pitfall = pitfallToTell(matches);
  const lesson = (charsMax: number, said?: string[]): string | undefined =>
    pitfall && isNews(pitfall.id) ? pitfallNotice(pitfall, { charsMax, said, namesOnly }) : undefined;
  if (best && fixes.length > 0) {
    const told = lesson(
      PITFALL_NOTICE_CHARS_MAX,
      fixes.slice(0, NOTICE_FIXES_MAX).map(({ text }) => text),
    );
    const frame = { more: facts, charsTaken: told ? told.length + 1 : 0 };
    return joined(withCommits(workspace, { ...best, fixes }, frame), told);
  }
  if (exact || pitfall) return joined(lesson(NOTICE_CHARS_MAX - (aside?.length ?? 0) - 1), aside);
  if (card && !namesOnly)
    return joined(
      newCard && playbookNotice(newCard, otherCards, NOTICE_CHARS_MAX - (aside?.length ?? 0) - 1),
      aside,
    );
  // Without the index, mere likeness of words is too weak to spend an agent's attention on.
  const lead = best && (mode === "full" || best.confidence === "likely") ? best : undefined;
  const isNewFailure = offersCapture && isNews(fingerprint);
  if (lead && isNews(`${fingerprint} like ${lead.id}`)) return approximateNotice(fingerprint, lead, facts);
  const copy = isCopyStale(board) ? "old copy" : "fresh copy";
  return isNewFailure
    ? [captureNotice(fingerprint, mode === "full" ? "all" : copy), ...facts].join("\n  ")
    : aside;
}

const joined = (...parts: (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join("\n") || undefined;

/** For a failure that the agent is still working on. It may have come from any agent, or from another machine. */
export function newFixNotice(workspace: Workspace, agent: Agent): string | undefined {
  const { board, config } = workspace;
  for (const episode of episodesOf(board, agent)) {
    const fingerprint = fingerprintOf(episode);
    const isUnheard = (fix: Fix): boolean =>
      !episode.shown.includes(fix.versionId) && fix.authorId !== agent.id && fix.agent !== agent.name;
    const fixes = episode.part
      ? []
      : fixesFor(board, fingerprint).filter(offering(config.settings)).filter(isUnheard);
    const match = wantsToHear(workspace, fingerprint) && exactMatch(episode.sighting, fixes);
    if (!match) continue;
    board.write(() => {
      noteShown(workspace, agent, match);
      for (const { id, version } of match.fixes)
        tellOnce(board, agent, `${id} ${version}`, episode.sighting.command ?? "");
    });
    return withCommits(workspace, match, { opening: "there is a fix now for your failure" });
  }
  return undefined;
}

export function reasonRequest({ id, sighting }: Fix): string {
  const { fingerprint } = sighting.failure;
  return `waysign: that was hard won, and the change is kept for other agents. Add the reason, in one line:
  waysign fix ${fingerprint} "why it failed" --revise ${id}`;
}

function colleaguesOn(
  { board }: Workspace,
  agent: Agent,
  fingerprint: string,
): { id: string; text: string }[] {
  const colleagues = [];
  for (const { agentId: id, sinceMs } of sameFailures(board, fingerprint).flatMap((same) =>
    othersOn(board, agent, same),
  )) {
    if (colleagues.length === COLLEAGUES_NAMED_MAX) break;
    if (!isLiveAgent(board, id)) continue;
    const since = formatAge(isoTime(sinceMs), board.world.clock.now().wallMs);
    colleagues.push({
      id,
      text: `${agentById(board, id)?.name} is working on it too, since ${since}. You will hear of a fix.`,
    });
  }
  return colleagues;
}

function noteShown({ board }: Workspace, agent: Agent, { id, fixes }: Match): void {
  const episode: Episode | undefined = episodesOf(board, agent).find((one) => fingerprintOf(one) === id);
  const versions = fixes.flatMap((fix) => fixById(board, fix.id)?.versionId ?? []);
  if (episode)
    saveEpisode(board, agent, { ...episode, shown: [...new Set([...episode.shown, ...versions])] });
}

function withCommits(
  { board, repository }: Workspace,
  match: Match,
  frame: Parameters<typeof fixNotice>[1],
): string {
  const fixes = match.fixes.slice(0, NOTICE_FIXES_MAX).flatMap(({ id }) => fixById(board, id) ?? []);
  const commits = new Map(fixes.map((fix) => [fix.id, repository && commitOf(repository, fix)]));
  return fixNotice(match, { ...frame, commits });
}
