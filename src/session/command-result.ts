// What the end of a command means for the board, and the notice that it earns.
import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { BoardFault } from "../../coord/fault.ts";
import { recordFailure } from "../memory/failures.ts";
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
import { callingAgent } from "../workspace/identity.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Heard {
  fingerprint: string | null;
  matches: Match[];
  /** Of the search, where there was a failure to search for. */
  mode?: Packet["mode"];
  /** Only where there is news. */
  notice?: string;
}

export async function hearCommandResult(
  workspace: Workspace,
  report: Report & { command: string },
): Promise<Heard> {
  const sighted = sightWithParts(workspace, report);
  if (sighted) return hearFailure(workspace, sighted, report.command);
  try {
    const { board } = workspace;
    board.write(() => forgetTold(board, callingAgent(workspace), report.command));
  } catch (error) {
    // Nothing worth a word was lost.
    if (!(error instanceof BoardFault)) throw error;
  }
  return { fingerprint: null, matches: [] };
}

async function hearFailure(workspace: Workspace, sighted: Sighted, command: string): Promise<Heard> {
  const { board } = workspace;
  const { sighting } = sighted;
  const packet = await recall({ board, reach: () => glance(workspace) }, sighted);
  const heard = { fingerprint: sighting.failure.fingerprint, matches: packet.matches, mode: packet.mode };
  try {
    const notice = board.write(() => {
      const agent = callingAgent(workspace);
      recordFailure(board, agent, { sighting });
      return newsFor(board, agent, { ...packet, ...heard }, command);
    });
    wakeDaemon(workspace);
    return { ...heard, notice };
  } catch (error) {
    // A board that cannot be written may still know the fix.
    const [known] = packet.matches;
    if (known?.match !== "exact") throw error;
    return { ...heard, notice: `${fixNotice(known)}\n${notRecorded(error)}` };
  }
}

function newsFor(
  board: Board,
  agent: Agent,
  packet: Packet & { fingerprint: string },
  command: string,
): string | undefined {
  const { fingerprint, matches, mode } = packet;
  const [best] = matches;
  const isNews = (subject: string): boolean => tellOnce(board, agent, subject, command);
  if (best?.match === "exact") {
    const fixes = best.fixes.filter(({ id, version }) => isNews(`${id} ${version}`));
    return fixes.length > 0 ? fixNotice({ ...best, fixes }) : undefined;
  }
  // Without the index, mere likeness of words is too weak to spend an agent's attention on.
  const lead = best && (mode === "full" || best.confidence === "likely") ? best : undefined;
  const isNewFailure = isNews(fingerprint);
  if (lead && isNews(`${fingerprint} like ${lead.id}`)) return approximateNotice(fingerprint, lead);
  const copy = isCopyStale(board) ? "old copy" : "fresh copy";
  return isNewFailure ? captureNotice(fingerprint, mode === "full" ? "all" : copy) : undefined;
}

export function notRecorded(error: unknown): string {
  const { message, next } = explainFault(error);
  return `waysign: this run was not recorded.\n  ${message}\n  ${next}`;
}
