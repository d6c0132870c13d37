// Saves the result of a radar scan on the board, and mails each affected agent once about each new conflict.

import { type Agent, listedAgents, sessionOf } from "../../../coord/agents/agent.ts";
import { agentState, isLive } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { notify } from "../../../coord/mail.ts";
import {
  agentsOn,
  type Conflict,
  type ConflictSide,
  expireAnnouncements,
  lastScanAtMs,
  markAnnounced,
  replaceConflicts,
  storedConflicts,
  workingSides,
} from "./conflict.ts";
import { recordConflictChanges } from "./conflict-history.ts";
import { conflictMail } from "./conflict-mail.ts";
import type { ScanResult } from "./scan.ts";

export function liveAgents(board: Board): Agent[] {
  const now = board.runtime.clock.now();
  return listedAgents(board).filter((agent) => isLive(agentState(board.runtime, agent, now)));
}

/** Marks a conflict as quiet with "no_agent" if a worktree that would have to act on it has no live agent. */
export function quietIfNoAgent(conflict: Conflict, agents: readonly Agent[]): Conflict {
  const hasAgents = workingSides(conflict).every((side) => agentsOn(agents, side).length > 0);
  return { ...conflict, quiet: conflict.quiet ?? (hasAgents ? null : "no_agent") };
}

/** Announces a scan's new conflicts, and replaces the stored conflicts with those that it found. */
export function recordScan(board: Board, { conflicts, skipped, unchanged }: ScanResult): void {
  const { redact } = board.runtime;
  const found = conflicts.map((conflict) => {
    const [ours, theirs] = conflict.sides.map((side) => ({
      ...side,
      branch: side.branch && redact(side.branch),
    }));
    return { ...conflict, path: redact(conflict.path), sides: [ours, theirs] as Conflict["sides"] };
  });
  board.write(({ wallMs }) => {
    const agents = liveAgents(board);
    expireAnnouncements(board, agents, wallMs);
    const toAnnounce = found.filter((conflict) => !quietIfNoAgent(conflict, agents).quiet);
    announce(board, agents, toAnnounce, wallMs);
    // A stored conflict is kept if this scan did not compare its two sides, because it may still exist.
    const wasLeftOut = ({ sides }: Conflict): boolean =>
      sides.some(({ worktree }) => skipped.includes(worktree ?? "")) ||
      sides.every(({ worktree }) => worktree === null || unchanged.includes(worktree));
    const before = storedConflicts(board);
    const after = [...before.filter(wasLeftOut), ...found];
    recordConflictChanges(board, before, after, wallMs);
    replaceConflicts(board, after);
    lastScanAtMs.write(board, wallMs);
  });
}

/**
 * Sends each agent one message with the conflicts that are new to its session. An agent and its subagents in
 * one worktree get the same text, which is built once because building it marks the conflicts as announced.
 */
function announce(
  board: Board,
  agents: readonly Agent[],
  conflicts: readonly Conflict[],
  nowMs: number,
): void {
  const mailByAudience = new Map<string, string | undefined>();
  for (const agent of agents) {
    const audience = `${agent.worktree} ${sessionOf(agent)}`;
    if (!mailByAudience.has(audience))
      mailByAudience.set(audience, mailFor(board, agent, agents, conflicts, nowMs));
    const text = mailByAudience.get(audience);
    if (text) notify(board, agent.id, text);
  }
}

/** Returns the mail about the agent's unannounced conflicts, if it has any, and marks them as announced. */
function mailFor(
  board: Board,
  agent: Agent,
  agents: readonly Agent[],
  conflicts: readonly Conflict[],
  nowMs: number,
): string | undefined {
  const isOwn = (side: ConflictSide): boolean => agentsOn([agent], side).length > 0;
  const own = conflicts.filter((conflict) => workingSides(conflict).some(isOwn));
  const subjectOf = ({ withBase, path }: Conflict): string => `${withBase} ${path}`;
  const fresh = new Set(
    own.filter((conflict) => markAnnounced(board, conflict, agent, nowMs)).map(subjectOf),
  );
  const newConflicts = own
    .filter((conflict) => fresh.has(subjectOf(conflict)))
    .map((conflict) => {
      const other = conflict.sides[isOwn(conflict.sides[0]) ? 1 : 0];
      return { conflict, other, names: agentsOn(agents, other).map(({ name }) => name) };
    });
  return newConflicts.length > 0 ? conflictMail(newConflicts) : undefined;
}
