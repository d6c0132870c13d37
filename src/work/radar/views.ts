import type { Agent } from "../../../coord/agents/agent.ts";
import { withAudience } from "./announce.ts";
import type { Conflict, Quiet } from "./conflict.ts";
import { agentsOn } from "./conflict.ts";

/** Each list has an entry per side. */
export interface ConflictView {
  path: string;
  /** Paths, or the name of a base branch that no worktree has checked out. */
  worktrees: string[];
  branches: (string | null)[];
  agents: string[][];
  default_branch: boolean;
  /** Why the agents are not told, or null where they are. */
  quiet: Quiet | null;
}

export function conflictView(conflict: Conflict, liveAgents: readonly Agent[]): ConflictView {
  const { path, sides, withBase, quiet } = withAudience(conflict, liveAgents);
  return {
    path,
    worktrees: sides.map(({ worktree, branch }) => worktree ?? branch ?? ""),
    branches: sides.map(({ branch }) => branch),
    agents: sides.map((side) => agentsOn(liveAgents, side).map(({ name }) => name)),
    default_branch: withBase,
    quiet,
  };
}
