// What happens when a shell command ends, whether a hook or `waysign run` saw it: a failure is looked up and
// recorded, a pass may become a fix, and either may earn the agent a notice.

import type { Agent } from "../../../coord/agents/agent.ts";
import { ignoreBoardFault } from "../../../coord/sqlite/fault.ts";
import { uptimeMs } from "../../core/system/machine.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { NOT_RECORDED } from "../../fingerprint/cleaning/notices.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import { hasHitSince } from "../../fixes/board-copy/failures/latest-occurrences.ts";
import { type AnalysedResult, analyseLocalResult } from "../../fixes/capture/occurrence.ts";
import { lineContextOf, readShellLine } from "../../fixes/learning/commands/shell-line.ts";
import { learnFromCommand } from "../../fixes/learning/learn-from-command.ts";
import { agentContextOf } from "../../fixes/learning/live/worktree.ts";
import { recordFailure } from "../../fixes/recording/record-failure.ts";
import { isCopyStale } from "../../knowledge/sync-state.ts";
import { failureNotice } from "../notices/failure-notice.ts";
import { fixNotice } from "../notices/fix-notice.ts";
import { allowsNotice, presentFixes } from "../notices/notice-choice.ts";
import type { AnyMatch, Packet } from "../packet/packet.ts";
import { liveFactsOf, lookUpWithGuides, readingOf } from "./board-lookup.ts";
import { handlePass } from "./command-pass.ts";

/** What waysign has to say about a command that has ended. */
export interface CommandResponse {
  /** Null if the command has not failed. */
  fingerprint: string | null;
  matches: AnyMatch[];
  /**
   * Set after a failure. It is `degraded` if the board's copy of the fixes was stale, or the board could not
   * be written.
   */
  mode?: Packet["mode"];
  /** Set only if there is something that the agent has not been shown yet. */
  notice?: string;
}

export interface CommandEndOptions {
  /** Finding the agent may write to the board, so this is called only where the board is written anyway. */
  agent(): Agent;
  /** Whether to ask the agent to record a fix when none is known. */
  offersCapture: boolean;
  /** When the command started, if that is known. */
  beganAtMs?: number;
  /**
   * The command may have called `waysign run`, as from a script. If the agent has hit the same failure since
   * the command began, then `run` has recorded it, and it is not recorded again.
   */
  mayHoldRun?: boolean;
  /**
   * Waits until the board's copy of the fixes has been pulled. It is given where no daemon does that, as in
   * CI.
   */
  awaitPull?(): Promise<void>;
}

export const EMPTY_RESPONSE: CommandResponse = { fingerprint: null, matches: [] };

export async function handleCommandResult(
  workspace: Workspace,
  result: CommandResult & { command: string },
  options: CommandEndOptions,
): Promise<CommandResponse> {
  const analysed = analyseLocalResult(workspace, result);
  if (analysed) return handleFailure(workspace, result, analysed, options);
  const pass = async () => handlePass(workspace, options.agent(), result, options.beganAtMs);
  return { ...EMPTY_RESPONSE, notice: await pass().catch(ignoreBoardFault) };
}

async function handleFailure(
  workspace: Workspace,
  result: CommandResult & { command: string },
  analysed: AnalysedResult,
  { agent: findAgent, beganAtMs, mayHoldRun, offersCapture, awaitPull }: CommandEndOptions,
): Promise<CommandResponse> {
  const { board } = workspace;
  const { occurrence } = analysed;
  const { fingerprint } = occurrence.failure;
  if (mayHoldRun && beganAtMs !== undefined && hasHitSince(board, findAgent(), beganAtMs, fingerprint))
    return EMPTY_RESPONSE;

  await awaitPull?.();
  const startedMs = uptimeMs();
  const ran = { ...result, cwd: result.cwd ?? workspace.caller.cwd };
  const reading = readingOf(workspace);
  const steps = readShellLine(ran.command, lineContextOf(reading, ran));
  const { known, packet } = await lookUpWithGuides(workspace, analysed, steps);
  const lookup = { wasHit: !packet.capture, ms: Number((uptimeMs() - startedMs).toFixed(1)) };

  try {
    const context = agentContextOf(workspace, findAgent());
    recordFailure(board, context.agent, { occurrence, lookup });
    await learnFromCommand(context, { ...ran, steps, failed: analysed, beganAtMs });
    const notice = failureNotice(context, {
      occurrence,
      command: result.command,
      known,
      packet,
      liveFacts: liveFactsOf(context, analysed, packet),
      offersCapture,
    });
    return { fingerprint, matches: packet.matches, mode: isCopyStale(board) ? "degraded" : "full", notice };
  } catch (error) {
    // The board cannot be written, as in a sandbox. A fix that was read from it is still shown, with the
    // fault.
    const fixes = known.filter(({ misfit }) => !misfit).map(({ fix }) => fix);
    if (fixes.length === 0 || !allowsNotice(reading, occurrence.failure)) throw error;
    const { match, commits, nowMs } = presentFixes(reading, occurrence, fixes);
    const notice = `${fixNotice(match, { commits, nowMs })}\n${notRecorded(error)}`;
    return { fingerprint, matches: packet.matches, mode: "degraded", notice };
  }
}

/**
 * The notice that a failure could not be recorded. A hook that finds it in the output of `run` records the
 * failure.
 */
export function notRecorded(error: unknown): string {
  const { message, next } = explainFault(error);
  return `${NOT_RECORDED}\n  ${message}\n  ${next}`;
}
