// Keeps one board's conflicts up to date. It polls the worktrees for changes, and scans once
// any changed worktree has been quiet for a moment, so a worktree that is edited constantly delays no other.

import { sessionOf } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { ScratchGit, sweepScratchFolders } from "../../core/git/scratch.ts";
import { derivedId } from "../../core/hash.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { liveAgents, recordScan } from "./announce.ts";
import { conflictKey, storedConflicts } from "./conflict.ts";
import { branchListing } from "./git/bases.ts";
import { editsIn } from "./git/edits.ts";
import { listWorktrees } from "./git/worktrees.ts";
import { RADAR_DEBOUNCE, RADAR_POLL } from "./limits.ts";
import { scan } from "./scan.ts";
import { surveyWorktrees } from "./survey.ts";

interface WorktreeState {
  path: string;
  /** A hash of everything that can change the worktree's conflicts, or who is notified of them. */
  digest: string;
  editedAtMs: number;
}

export class RadarWatcher {
  /** Each worktree's digest at the last scan, by path. */
  #scanned = new Map<string, string>();
  /** When each worktree was first seen to differ from that digest. */
  #changedAtMs = new Map<string, number>();
  /** The conflicts that were stored after this watcher's last scan. */
  #stored = "";
  /** How long the last poll took, without any scan. */
  #pollMs = 0;

  /** How long to wait before the next poll. */
  get pauseMs(): number {
    const sparingMs = Math.min(this.#pollMs / RADAR_POLL.share, RADAR_POLL.intervalMsMax);
    return Math.max(RADAR_POLL.intervalMs, sparingMs, 2 * this.#pollMs);
  }

  get isUpToDate(): boolean {
    return this.#changedAtMs.size === 0;
  }

  /**
   * Checks for changes, and scans if that is due. Polling `git status` costs less than watching every folder
   * of every worktree, and it respects .gitignore.
   */
  poll(workspace: Workspace, signal?: AbortSignal): Promise<void> {
    return ScratchGit.use(workspace.requireRepository(), (git) => this.#poll(workspace, git), signal);
  }

  async #poll(workspace: Workspace, git: ScratchGit): Promise<void> {
    const startedMs = performance.now();
    const states = await statesOf(workspace.board, git);
    this.#pollMs = performance.now() - startedMs;
    // Another process has scanned since, and may have seen an edit that was undone before this poll.
    if (this.#stored !== storedKeys(workspace.board)) this.#scanned.clear();

    const changed = states.filter(({ path, digest }) => this.#scanned.get(path) !== digest);
    this.#changedAtMs = new Map(changed.map(({ path }) => [path, this.#changedAtMs.get(path) ?? startedMs]));
    const isDue = ({ path, editedAtMs }: WorktreeState): boolean =>
      Date.now() - editedAtMs >= RADAR_DEBOUNCE.restMs ||
      startedMs - (this.#changedAtMs.get(path) ?? 0) >= RADAR_DEBOUNCE.waitMsMax;
    const isAnyRemoved = [...this.#scanned.keys()].some(
      (path) => !states.some((state) => state.path === path),
    );
    if (!changed.some(isDue) && !isAnyRemoved) return;

    sweepScratchFolders();
    const unchanged = states.filter((state) => !changed.includes(state)).map(({ path }) => path);
    const survey = await surveyWorktrees(workspace, git, () => {});
    recordScan(workspace.board, await scan(survey, () => {}, unchanged));
    this.#scanned = new Map(states.map(({ path, digest }) => [path, digest]));
    this.#stored = storedKeys(workspace.board);
    this.#changedAtMs.clear();
  }
}

const storedKeys = (board: Board): string => storedConflicts(board).map(conflictKey).sort().join();

async function statesOf(board: Board, git: ScratchGit): Promise<WorktreeState[]> {
  // Any branch may be a worktree's base, so a commit on any branch changes every digest.
  const branches = derivedId(32, await branchListing(git));
  const agents = liveAgents(board);
  const states: WorktreeState[] = [];
  for (const worktree of await listWorktrees(git)) {
    const { path, head, branch } = worktree;
    const edits = await editsIn(git, worktree).catch(() => []);
    const files = edits.map((edit) => [edit.path, edit.stats?.size, edit.stats?.ctimeNs]).join();
    // A new session changes the digest too, because it must be notified of the conflicts that already exist.
    const sessions = new Set(agents.filter((agent) => agent.worktree === path).map(sessionOf));
    states.push({
      path,
      digest: derivedId(32, branches, head, String(branch), files, ...sessions),
      editedAtMs: edits.reduce((latest, { stats }) => Math.max(latest, Number(stats?.ctimeMs ?? 0)), 0),
    });
  }
  return states;
}
