// Repeats the radar for one board, each time that a worktree's edits have settled. None waits for another.
import { sessionOf } from "../../../coord/agents/agent.ts";

import type { Board } from "../../../coord/board.ts";
import { ScratchGit, sweepScratchFolders } from "../../core/git/scratch.ts";
import { derivedId } from "../../core/hash.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { liveAgents, recordScan } from "./announce.ts";
import { branchListing } from "./bases.ts";
import { editsIn } from "./edits.ts";
import { RADAR_SETTLING } from "./limits.ts";
import { scan } from "./scan.ts";
import { listWorktrees } from "./worktrees.ts";

interface WorktreeState {
  path: string;
  /** Differs whenever a comparison could. */
  digest: string;
  editedAtMs: number;
}

export class RadarWatcher {
  /** By worktree, as it was when it was last compared with all others. */
  #scanned = new Map<string, string>();
  /** Since when each has differed from that. */
  #changedAtMs = new Map<string, number>();
  /** How long the last look for edits took, a pass aside. */
  lookMs = 0;

  get isUpToDate(): boolean {
    return this.#changedAtMs.size === 0;
  }

  /** Polling git costs less than watching every folder of every worktree, and knows what is ignored. */
  look(workspace: Workspace, signal?: AbortSignal): Promise<void> {
    return ScratchGit.use(workspace.requireRepository(), (git) => this.#look(workspace, git), signal);
  }

  async #look(workspace: Workspace, git: ScratchGit): Promise<void> {
    const startedMs = performance.now();
    const states = await statesOf(workspace.board, git);
    this.lookMs = performance.now() - startedMs;

    const changed = states.filter(({ path, digest }) => this.#scanned.get(path) !== digest);
    this.#changedAtMs = new Map(changed.map(({ path }) => [path, this.#changedAtMs.get(path) ?? startedMs]));
    const isDue = ({ path, editedAtMs }: WorktreeState): boolean =>
      Date.now() - editedAtMs >= RADAR_SETTLING.restMs ||
      startedMs - (this.#changedAtMs.get(path) ?? 0) >= RADAR_SETTLING.waitMsMax;
    const isAnyRemoved = [...this.#scanned.keys()].some(
      (path) => !states.some((state) => state.path === path),
    );
    if (!changed.some(isDue) && !isAnyRemoved) return;

    sweepScratchFolders();
    const unchanged = states.filter((state) => !changed.includes(state)).map(({ path }) => path);
    recordScan(workspace.board, await scan(workspace, git, () => {}, unchanged));
    this.#scanned = new Map(states.map(({ path, digest }) => [path, digest]));
    this.#changedAtMs.clear();
  }
}

async function statesOf(board: Board, git: ScratchGit): Promise<WorktreeState[]> {
  // Any branch may be a worktree's base.
  const branches = derivedId(32, await branchListing(git));
  const agents = liveAgents(board);
  const states: WorktreeState[] = [];
  for (const worktree of await listWorktrees(git)) {
    const { path, head, branch } = worktree;
    const edits = await editsIn(git, worktree).catch(() => []);
    const files = edits.map((edit) => [edit.path, edit.stats?.size, edit.stats?.ctimeNs]).join();
    // An agent that joins a worktree is news too: its conflicts now have somebody to be told.
    const sessions = new Set(agents.filter((agent) => agent.worktree === path).map(sessionOf));
    states.push({
      path,
      digest: derivedId(32, branches, head, String(branch), files, ...sessions),
      editedAtMs: edits.reduce((latest, { stats }) => Math.max(latest, Number(stats?.ctimeMs ?? 0)), 0),
    });
  }
  return states;
}
