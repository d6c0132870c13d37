// What the end of a command means for the board, and the notice that it earns.
import type { Agent } from "../../coord/agents/agent.ts";
import { ignoreBoardFault } from "../../coord/fault.ts";
import { NOT_RECORDED } from "../failure/cleaning/notices.ts";
import { watchCommand } from "../learning/live/watch.ts";
import { type Report, type Sighted, sightHere } from "../memory/capture/sighting.ts";
import { hasMetSince } from "../memory/encounters.ts";
import { recordFailure } from "../memory/failures.ts";
import { fixNotice } from "../recall/notice.ts";
import { type AnyMatch, isFailure, type Packet, type Sources } from "../recall/packet.ts";
import { recall } from "../recall/recall.ts";
import { explainFault } from "../workspace/faults.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hearPass } from "./command-pass.ts";
import { failureNotice, wantsToHear } from "./failure-notice.ts";

export interface Heard {
  fingerprint: string | null;
  matches: AnyMatch[];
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
  /** When the command started, if that is known. */
  beganAtMs?: number;
  /** The same failure, if recorded since it began, came from a `run` inside the command. */
  mayHoldRun?: boolean;
  /** Waits for the board's copy, and gives what to ask in place of the daemon. */
  awaitPull?(): Promise<Sources["reach"]>;
}

export const NOTHING_HEARD: Heard = { fingerprint: null, matches: [] };

/** Not `performance.now()`, whose first use loads a dozen modules. */
const uptimeMs = (): number => process.uptime() * 1000;

export async function hearCommandResult(
  workspace: Workspace,
  report: Report & { command: string },
  listener: Listener,
): Promise<Heard> {
  const sighted = sightHere(workspace, report);
  if (sighted) return hearFailure(workspace, report, sighted, listener);
  const pass = async () => hearPass(workspace, listener.agent(), report, listener.beganAtMs);
  return { ...NOTHING_HEARD, notice: await pass().catch(ignoreBoardFault) };
}

async function hearFailure(
  workspace: Workspace,
  report: Report & { command: string },
  sighted: Sighted,
  { agent: findAgent, beganAtMs, mayHoldRun, offersCapture, awaitPull }: Listener,
): Promise<Heard> {
  const { board } = workspace;
  const { sighting } = sighted;
  const { fingerprint } = sighting.failure;
  if (mayHoldRun && beganAtMs !== undefined && hasMetSince(board, findAgent(), beganAtMs, fingerprint))
    return NOTHING_HEARD;

  const reach =
    (await awaitPull?.()) ?? (async () => (await import("../sync/daemon/glance.ts")).glance(workspace));
  const startedMs = uptimeMs();
  const packet = await recall({ workspace, reach }, sighted);
  const known = packet.matches.find(isFailure);
  const lookup = { wasHit: known?.match === "exact", ms: Number((uptimeMs() - startedMs).toFixed(1)) };
  const heard = { fingerprint, matches: packet.matches, mode: packet.mode };
  try {
    const agent = findAgent();
    recordFailure(board, agent, { sighting, lookup });
    await watchCommand(workspace, agent, { ...report, sighting, beganAtMs });
    const meeting = { agent, packet: { ...packet, fingerprint }, command: report.command, offersCapture };
    return { ...heard, notice: failureNotice(workspace, meeting) };
  } catch (error) {
    // A board that cannot be written may still know the fix.
    if (known?.match !== "exact" || !wantsToHear(workspace, fingerprint)) throw error;
    return { ...heard, notice: `${fixNotice(known)}\n${notRecorded(error)}` };
  }
}

export function notRecorded(error: unknown): string {
  const { message, next } = explainFault(error);
  return `${NOT_RECORDED}\n  ${message}\n  ${next}`;
}
