import type { Agent } from "../../../coord/agents/agent.ts";
import { quietIfNoAgent } from "./announce.ts";
import { agentsOn, type Conflict, type QuietReason } from "./conflict.ts";

/** A conflict as it appears in JSON output. Each array has one entry per side. */
export interface ConflictView {
  path: string;
  /** Paths, or the name of a base branch that no worktree has checked out. */
  worktrees: string[];
  branches: (string | null)[];
  agents: string[][];
  default_branch: boolean;
  /** Why the conflict is not announced, or null if it is. */
  quiet: QuietReason | null;
}

export function conflictView(conflict: Conflict, liveAgents: readonly Agent[]): ConflictView {
  const { path, sides, withBase, quiet } = quietIfNoAgent(conflict, liveAgents);
  return {
    path,
    worktrees: sides.map(({ worktree, branch }) => worktree ?? branch ?? ""),
    branches: sides.map(({ branch }) => branch),
    agents: sides.map((side) => agentsOn(liveAgents, side).map(({ name }) => name)),
    default_branch: withBase,
    quiet,
  };
}
