// What the end of a command means for the board, and the notice that it earns.
import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { BoardFault } from "../../coord/fault.ts";
import type { Sighting } from "../knowledge/events.ts";
import { recordFailure } from "../memory/failures.ts";
import { type Report, sight } from "../memory/sighting.ts";
import { forgetTold, tellOnce } from "../memory/told.ts";
import type { FixView } from "../recall/fix-view.ts";
import { captureNotice, fixNotice } from "../recall/notice.ts";
import { exactMatch, type Match } from "../recall/packet.ts";
import { wakeDaemon } from "../sync/daemon/wake.ts";
import { explainFault } from "../workspace/faults.ts";
import { callingAgent } from "../workspace/identity.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Heard {
  fingerprint: string | null;
  matches: Match[];
  /** Only where there is news. */
  notice?: string;
}

export function hearCommandResult(workspace: Workspace, report: Report & { command: string }): Heard {
  const sighting = sight(workspace, report);
  if (sighting) return hearFailure(workspace, sighting, report.command);
  try {
    const { board } = workspace;
    board.write(() => forgetTold(board, callingAgent(workspace), report.command));
  } catch (error) {
    // Nothing worth a word was lost.
    if (!(error instanceof BoardFault)) throw error;
  }
  return { fingerprint: null, matches: [] };
}

function hearFailure(workspace: Workspace, sighting: Sighting, command: string): Heard {
  const { board } = workspace;
  const { fingerprint } = sighting.failure;
  const match = exactMatch(board, sighting);
  const heard = { fingerprint, matches: match ? [match] : [] };
  try {
    const notice = board.write(() => {
      const agent = callingAgent(workspace);
      recordFailure(board, agent, { sighting });
      return newsFor(board, agent, { fingerprint, command, fixes: match?.fixes ?? [] });
    });
    wakeDaemon(workspace);
    return { ...heard, notice };
  } catch (error) {
    // A board that cannot be written may still know the fix.
    const [best, ...others] = match?.fixes ?? [];
    if (!best) throw error;
    return { ...heard, notice: `${fixNotice(fingerprint, [best, ...others])}\n${notRecorded(error)}` };
  }
}

function newsFor(
  board: Board,
  agent: Agent,
  { fingerprint, command, fixes }: { fingerprint: string; command: string; fixes: FixView[] },
): string | undefined {
  if (fixes.length === 0)
    return tellOnce(board, agent, fingerprint, command) ? captureNotice(fingerprint) : undefined;
  const [best, ...others] = fixes.filter(({ id, version }) =>
    tellOnce(board, agent, `${id} ${version}`, command),
  );
  return best && fixNotice(fingerprint, [best, ...others]);
}

export function notRecorded(error: unknown): string {
  const { message, next } = explainFault(error);
  return `waysign: this run was not recorded.\n${message}\n${next}`;
}
