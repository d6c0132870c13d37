import type { Agent } from "../../../coord/agents/agent.ts";
import { agentById, listedAgents } from "../../../coord/agents/agent.ts";
import { endAllCalls } from "../../../coord/agents/calls.ts";
import { sessionValues } from "../../../coord/agents/hook-state.ts";
import { hostDied } from "../../../coord/agents/liveness.ts";
import { clearNeed } from "../../../coord/agents/needs.ts";
import type { Board } from "../../../coord/board.ts";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { isIdle } from "../../../coord/waking.ts";
import type { UnreportedEvent } from "../../../hooks/event.ts";
import { UNREPORTED } from "../../../hooks/unreported.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { haltNeed, raiseNeed } from "./raise.ts";

/**
 * Applies what the hosts have not reported: a prompt that the person has answered, or a turn that a usage
 * limit has ended. It writes only when there is such a change, and records no heartbeat.
 */
export function catchUpOnHosts(workspace: Workspace): void {
  readCaughtUp(workspace, () => undefined);
}

/**
 * Catches up, and then runs `read` on one snapshot of the board, with its listed agents. There is seldom anything to
 * catch up on, and then the agents and their processes are looked at only once.
 */
export function readCaughtUp<T>(workspace: Workspace, read: (agents: Agent[]) => T): T {
  const { board } = workspace;
  const first = board.read(() => {
    const agents = listedAgents(board);
    const unreported = agents.flatMap((agent) => {
      const event = unreportedEventOf(board, agent);
      return event ? [{ agent, event }] : [];
    });
    return unreported.length > 0 ? { unreported } : { result: read(agents) };
  });
  if (!first.unreported) return first.result;
  for (const { agent, event } of first.unreported)
    ifWritable(() => board.write(() => apply(workspace, agent, event)));
  return board.read(() => read(listedAgents(board)));
}

function unreportedEventOf(board: Board, agent: Agent): UnreportedEvent | undefined {
  const { host, ended, need, process, seen } = agent;
  const look = UNREPORTED[host];
  if (!look || ended || isIdle(agent) || hostDied(board.runtime, agent)) return undefined;
  const transcript = sessionValues(board, agent)?.transcript;
  const prompt = need?.call === undefined ? undefined : { atMs: need.atMs, call: need.call };
  return transcript ? look({ transcript, pid: process?.pid, seenAtMs: seen.wallMs, prompt }) : undefined;
}

function apply(workspace: Workspace, before: Agent, event: UnreportedEvent): void {
  const { board } = workspace;
  const agent = agentById(board, before.id);
  // A hook, or another `status`, may have been quicker while the host's file was read.
  if (agent?.seen.wallMs !== before.seen.wallMs || isIdle(agent)) return;
  if (event.kind === "permission_answered") clearNeed(board, agent);
  else {
    endAllCalls(board, agent, "waiting");
    raiseNeed(workspace, agent, haltNeed(event));
  }
}
