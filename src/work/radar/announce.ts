// Keeps a pass's findings on the board, and tells the agents of each new conflict, once.

import { type Agent, listedAgents, sessionOf } from "../../../coord/agents/agent.ts";
import { agentState, isLive } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { notify } from "../../../coord/mail.ts";
import {
  ageAnnouncements,
  agentsOn,
  type Conflict,
  markAnnounced,
  replaceConflicts,
  type Side,
  storedConflicts,
  workingSides,
} from "./conflict.ts";
import { conflictMail } from "./conflict-mail.ts";
import type { Scan } from "./scan.ts";

export function liveAgents(board: Board): Agent[] {
  const now = board.surroundings.clock.now();
  return listedAgents(board).filter((agent) => isLive(agentState(board.surroundings, agent, now)));
}

/** Adds the reason that the board knows and git does not: nobody is there to be told. */
export function withAudience(conflict: Conflict, agents: readonly Agent[]): Conflict {
  const isHeard = workingSides(conflict).every((side) => agentsOn(agents, side).length > 0);
  return { ...conflict, quiet: conflict.quiet ?? (isHeard ? null : "no_agent") };
}

export function recordScan(board: Board, { conflicts, skipped, unchanged }: Scan): void {
  const { redact } = board.surroundings;
  const found = conflicts.map((conflict) => {
    const [ours, theirs] = conflict.sides.map((side) => ({
      ...side,
      branch: side.branch && redact(side.branch),
    }));
    return { ...conflict, path: redact(conflict.path), sides: [ours, theirs] as Conflict["sides"] };
  });
  board.write(({ wallMs }) => {
    const agents = liveAgents(board);
    ageAnnouncements(board, agents, wallMs);
    const loud = found.filter((conflict) => !withAudience(conflict, agents).quiet);
    announce(board, agents, loud, wallMs);
    // What was not compared this time has not been resolved either.
    const wasLeftOut = ({ sides }: Conflict): boolean =>
      sides.some(({ worktree }) => skipped.includes(worktree ?? "")) ||
      sides.every(({ worktree }) => worktree === null || unchanged.includes(worktree));
    replaceConflicts(board, [...storedConflicts(board).filter(wasLeftOut), ...found]);
  });
}

/** One message for each agent, with all that is new to its session. */
function announce(
  board: Board,
  agents: readonly Agent[],
  conflicts: readonly Conflict[],
  nowMs: number,
): void {
  const told = new Map<string, string | undefined>();
  for (const agent of agents) {
    const audience = `${agent.worktree} ${sessionOf(agent)}`;
    if (!told.has(audience)) told.set(audience, mailFor(board, agent, agents, conflicts, nowMs));
    const text = told.get(audience);
    if (text) notify(board, agent.id, text);
  }
}

function mailFor(
  board: Board,
  agent: Agent,
  agents: readonly Agent[],
  conflicts: readonly Conflict[],
  nowMs: number,
): string | undefined {
  const isOwn = (side: Side): boolean => agentsOn([agent], side).length > 0;
  const own = conflicts.filter((conflict) => workingSides(conflict).some(isOwn));
  const subjectOf = ({ withBase, path }: Conflict): string => `${withBase} ${path}`;
  const fresh = new Set(
    own.filter((conflict) => markAnnounced(board, conflict, agent, nowMs)).map(subjectOf),
  );
  const news = own
    .filter((conflict) => fresh.has(subjectOf(conflict)))
    .map((conflict) => {
      const other = conflict.sides[isOwn(conflict.sides[0]) ? 1 : 0];
      return { conflict, other, names: agentsOn(agents, other).map(({ name }) => name) };
    });
  return news.length > 0 ? conflictMail(news) : undefined;
}
