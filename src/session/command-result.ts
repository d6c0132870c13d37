// What the end of a command means for the board, and the notice that it earns.
import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { ifWritable } from "../../coord/fault.ts";
import { NOT_RECORDED } from "../failure/cleaning/notices.ts";
import { hasMetSince } from "../memory/encounters.ts";
import { recordFailure } from "../memory/failures.ts";
import { isMuted } from "../memory/notices.ts";
import { type Report, type Sighted, sightWithParts } from "../memory/sighting.ts";
import { forgetTold, tellOnce } from "../memory/told.ts";
import type { Match } from "../recall/match.ts";
import { approximateNotice, captureNotice, fixNotice } from "../recall/notice.ts";
import type { Packet } from "../recall/packet.ts";
import { recall } from "../recall/recall.ts";
import { glance } from "../sync/daemon/glance.ts";
import { wakeDaemon } from "../sync/daemon/wake.ts";
import { isCopyStale } from "../sync/state.ts";
import { explainFault } from "../workspace/faults.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Heard {
  fingerprint: string | null;
  matches: Match[];
  /** Of the search, where there was a failure to search for. */
  mode?: Packet["mode"];
  /** Only where there is news. */
  notice?: string;
}

export interface Listener {
  /** Asked for only where the board is written. */
  agent(): Agent;
  /** Whether a failure without any fix is worth a notice. */
  offersCapture: boolean;
  /** The same failure, if recorded since, came from a `run` inside the command. */
  beganAtMs?: number;
}

export const NOTHING_HEARD: Heard = { fingerprint: null, matches: [] };

export async function hearCommandResult(
  workspace: Workspace,
  report: Report & { command: string },
  listener: Listener,
): Promise<Heard> {
  const sighted = sightWithParts(workspace, report);
  if (sighted) return hearFailure(workspace, sighted, report.command, listener);
  ifWritable(() => forgetTold(workspace.board, listener.agent(), report.command));
  return NOTHING_HEARD;
}

async function hearFailure(
  workspace: Workspace,
  sighted: Sighted,
  command: string,
  listener: Listener,
): Promise<Heard> {
  const { board, config } = workspace;
  const { sighting } = sighted;
  const { fingerprint } = sighting.failure;
  const { beganAtMs, offersCapture } = listener;
  if (beganAtMs !== undefined && hasMetSince(board, listener.agent(), beganAtMs, fingerprint))
    return NOTHING_HEARD;

  const packet = await recall({ board, reach: () => glance(workspace) }, sighted);
  const heard = { fingerprint, matches: packet.matches, mode: packet.mode };
  const isQuiet = !config.settings["notices.fixes"] || isMuted(board, fingerprint);
  try {
    const notice = board.write(() => {
      const agent = listener.agent();
      recordFailure(board, agent, { sighting });
      const isNews = (subject: string): boolean => tellOnce(board, agent, subject, command);
      return isQuiet ? undefined : newsOf(board, { ...packet, fingerprint }, isNews, offersCapture);
    });
    wakeDaemon(workspace);
    return { ...heard, notice };
  } catch (error) {
    // A board that cannot be written may still know the fix.
    const [known] = packet.matches;
    if (known?.match !== "exact" || isQuiet) throw error;
    return { ...heard, notice: `${fixNotice(known)}\n${notRecorded(error)}` };
  }
}

function newsOf(
  board: Board,
  { fingerprint, matches, mode }: Packet & { fingerprint: string },
  isNews: (subject: string) => boolean,
  offersCapture: boolean,
): string | undefined {
  const best = matches.find(({ id }) => !isMuted(board, id));
  if (best?.match === "exact") {
    const fixes = best.fixes.filter(({ id, version }) => isNews(`${id} ${version}`));
    return fixes.length > 0 ? fixNotice({ ...best, fixes }) : undefined;
  }
  // Without the index, mere likeness of words is too weak to spend an agent's attention on.
  const lead = best && (mode === "full" || best.confidence === "likely") ? best : undefined;
  const isNewFailure = offersCapture && isNews(fingerprint);
  if (lead && isNews(`${fingerprint} like ${lead.id}`)) return approximateNotice(fingerprint, lead);
  const copy = isCopyStale(board) ? "old copy" : "fresh copy";
  return isNewFailure ? captureNotice(fingerprint, mode === "full" ? "all" : copy) : undefined;
}

export function notRecorded(error: unknown): string {
  const { message, next } = explainFault(error);
  return `${NOT_RECORDED}\n  ${message}\n  ${next}`;
}
