// What the end of a command means for the board, and the notice that it earns.

import type { Agent } from "../../../coord/agents/agent.ts";
import { ignoreBoardFault } from "../../../coord/fault.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { NOT_RECORDED } from "../../fingerprint/cleaning/notices.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import { recordFailure } from "../../fixes/board-copy/failures/failures.ts";
import { hasHitSince } from "../../fixes/board-copy/failures/latest-occurrences.ts";
import { type AnalysedResult, analyseLocalResult } from "../../fixes/capture/occurrence.ts";
import { contextOf, worktreeOf } from "../../fixes/learning/live/worktree.ts";
import { watchCommand } from "../../fixes/learning/watch.ts";
import { isCopyStale } from "../../knowledge/sync-state.ts";
import { colleaguesOn } from "../notices/failure-facts.ts";
import { failureNotice } from "../notices/failure-notice.ts";
import { fixNotice } from "../notices/fix-notice.ts";
import { allowsNotice, presentFixes } from "../notices/notice-choice.ts";
import { withPitfalls, withPlaybooks } from "../packet/failure-packet.ts";
import type { AnyMatch, Packet } from "../packet/packet.ts";
import { boardAnswer } from "./board-lookup.ts";
import { handlePass } from "./command-pass.ts";
import { serverOnPort } from "./ports.ts";

export interface Heard {
  fingerprint: string | null;
  matches: AnyMatch[];
  /** Where there was a failure: whether the board's copy of the fixes was fresh. */
  mode?: Packet["mode"];
  /** Only where there is news. */
  notice?: string;
}

export interface Listener {
  /** Asked for only where the board is written. */
  agent(): Agent;
  /** Whether a failure without any fix is worth a notice. */
  offersCapture: boolean;
  /** When the command started, if that is known. */
  beganAtMs?: number;
  /** The same failure, if recorded since it began, came from a `run` inside the command. */
  mayHoldRun?: boolean;
  /** Waits for the board's copy of the fixes, where no daemon keeps it fresh. */
  awaitPull?(): Promise<void>;
}

export const NOTHING_HEARD: Heard = { fingerprint: null, matches: [] };

/** Not `performance.now()`, whose first use loads a dozen modules. */
const uptimeMs = (): number => process.uptime() * 1000;

export async function handleCommandResult(
  workspace: Workspace,
  report: CommandResult & { command: string },
  listener: Listener,
): Promise<Heard> {
  const analysed = analyseLocalResult(workspace, report);
  if (analysed) return hearFailure(workspace, report, analysed, listener);
  const pass = async () => handlePass(workspace, listener.agent(), report, listener.beganAtMs);
  return { ...NOTHING_HEARD, notice: await pass().catch(ignoreBoardFault) };
}

async function hearFailure(
  workspace: Workspace,
  report: CommandResult & { command: string },
  analysed: AnalysedResult,
  { agent: findAgent, beganAtMs, mayHoldRun, offersCapture, awaitPull }: Listener,
): Promise<Heard> {
  const { board } = workspace;
  const { occurrence } = analysed;
  const { fingerprint } = occurrence.failure;
  if (mayHoldRun && beganAtMs !== undefined && hasHitSince(board, findAgent(), beganAtMs, fingerprint))
    return NOTHING_HEARD;

  await awaitPull?.();
  const startedMs = uptimeMs();
  const ran = { ...report, cwd: report.cwd ?? workspace.caller.cwd };
  const reading = { board, settings: workspace.config.settings, worktree: worktreeOf(workspace) };
  const { known, packet: ofFixes } = boardAnswer(reading, analysed, ran);
  const packet = await withPlaybooks(workspace, await withPitfalls(workspace, ofFixes, analysed), analysed);
  const lookup = { wasHit: !packet.capture, ms: Number((uptimeMs() - startedMs).toFixed(1)) };

  try {
    const context = contextOf(workspace, findAgent());
    recordFailure(board, context.agent, { sighting: occurrence, lookup });
    await watchCommand(context, { ...ran, failed: analysed, beganAtMs });
    const colleagues = packet.capture ? colleaguesOn(context, occurrence.failure) : [];
    const liveFacts = [...serverOnPort(context, analysed.text), ...colleagues];
    const notice = failureNotice(context, {
      occurrence,
      command: report.command,
      known,
      packet,
      liveFacts,
      offersCapture,
    });
    return { fingerprint, matches: packet.matches, mode: isCopyStale(board) ? "degraded" : "full", notice };
  } catch (error) {
    // A board that cannot be written may still know the fix.
    const fixes = known.filter(({ misfit }) => !misfit).map(({ fix }) => fix);
    if (fixes.length === 0 || !allowsNotice(reading, occurrence.failure)) throw error;
    const { match, commits, nowMs } = presentFixes(reading, occurrence, fixes);
    const notice = `${fixNotice(match, { commits, nowMs })}\n${notRecorded(error)}`;
    return { fingerprint, matches: packet.matches, mode: "degraded", notice };
  }
}

export function notRecorded(error: unknown): string {
  const { message, next } = explainFault(error);
  return `${NOT_RECORDED}\n  ${message}\n  ${next}`;
}
