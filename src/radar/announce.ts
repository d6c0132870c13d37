// Keeps a pass's findings on the board, and tells the agents of each new conflict, once.
import { type Agent, listedAgents } from "../../coord/agents/agent.ts";
import { agentState, isLive } from "../../coord/agents/liveness.ts";
import type { Board } from "../../coord/board.ts";
import { notify } from "../../coord/mail.ts";
import { CONFLICT_PATHS_NAMED_MAX, PATH_CHARS_MAX } from "../base/limits.ts";
import { clip } from "../base/text.ts";
import {
  ageAnnouncements,
  type Conflict,
  markAnnounced,
  pairKey,
  replaceConflicts,
  type Side,
  storedConflicts,
} from "./conflict.ts";
import type { Scan } from "./scan.ts";

export function liveAgents(board: Board): Agent[] {
  const now = board.world.clock.now();
  return listedAgents(board).filter((agent) => isLive(agentState(board.world, agent, now)));
}

export function agentsOn(agents: readonly Agent[], { worktree }: Side): Agent[] {
  return agents.filter((agent) => worktree !== null && agent.worktree === worktree);
}

/** Adds the reason that the board knows and git does not: nobody is there to be told. */
export function withAudience(conflict: Conflict, agents: readonly Agent[]): Conflict {
  const isHeard = workingSides(conflict).every((side) => agentsOn(agents, side).length > 0);
  return { ...conflict, quiet: conflict.quiet ?? (isHeard ? null : "no_agent") };
}

export function recordScan(board: Board, { conflicts, skipped }: Scan): void {
  const { redact } = board.world;
  const found = conflicts.map((conflict) => {
    const [ours, theirs] = conflict.sides.map((side) => ({
      ...side,
      branch: side.branch && redact(side.branch),
    }));
    return { ...conflict, path: redact(conflict.path), sides: [ours, theirs] as Conflict["sides"] };
  });
  board.write(({ wallMs }) => {
    ageAnnouncements(board, wallMs);
    const agents = liveAgents(board);
    const news = found.filter(
      (conflict) => !withAudience(conflict, agents).quiet && markAnnounced(board, conflict, wallMs),
    );
    for (const pair of new Set(news.map(pairKey)))
      announce(
        board,
        agents,
        news.filter((one) => pairKey(one) === pair),
      );

    // A worktree that could not be read has not resolved anything.
    const unseen = storedConflicts(board).filter(({ sides }) =>
      sides.some(({ worktree }) => skipped.includes(worktree ?? "")),
    );
    replaceConflicts(board, [...unseen, ...found]);
  });
}

function workingSides({ sides, withDefaultBranch }: Conflict): Side[] {
  return withDefaultBranch ? [sides[0]] : sides;
}

/** One message per agent for all the paths of one pair. */
function announce(board: Board, agents: readonly Agent[], conflicts: readonly Conflict[]): void {
  const [first] = conflicts;
  if (!first) return;
  const named = conflicts
    .slice(0, CONFLICT_PATHS_NAMED_MAX)
    .map(({ path }) => JSON.stringify(clip(path, PATH_CHARS_MAX)));
  const paths = `${named.join(", ")}${conflicts.length > named.length ? ` and ${conflicts.length - named.length} more` : ""}`;
  for (const side of workingSides(first)) {
    const other = first.sides[side === first.sides[0] ? 1 : 0];
    const names = agentsOn(agents, other).map(({ name }) => name);
    const text = first.withDefaultBranch
      ? `Your work would conflict with ${other.branch} in ${paths}. Merge that branch before you go further.`
      : `Your work would conflict with that of ${names.join(", ")} in ${paths}. Agree who changes what: waysign send ${names[0]} "…"`;
    for (const { id } of agentsOn(agents, side)) notify(board, id, text);
  }
}
