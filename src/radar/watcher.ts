// Repeats the radar for one board, each time that edits have settled.
import { ScratchGit, sweepScratchFolders } from "../base/git/scratch.ts";
import { derivedId } from "../base/hash.ts";
import { RADAR_UNSETTLED_MS_MAX } from "../base/limits.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { liveAgents, recordScan } from "./announce.ts";
import { editsIn } from "./edits.ts";
import { scan } from "./scan.ts";
import { defaultBranch, listWorktrees } from "./worktrees.ts";

export class RadarWatcher {
  #lastSeen: string | undefined;
  #lastScanned: string | undefined;
  #unsettledSinceMs: number | undefined;

  /** How long the last look for edits took, a pass aside. */
  lookMs = 0;

  get isUpToDate(): boolean {
    return this.#lastSeen === this.#lastScanned;
  }

  /** Polling git costs less than watching every folder of every worktree, and knows what is ignored. */
  look(workspace: Workspace, signal?: AbortSignal): Promise<void> {
    return ScratchGit.use(workspace.requireRepository(), (git) => this.#look(workspace, git), signal);
  }

  async #look({ board }: Workspace, git: ScratchGit): Promise<void> {
    // An agent that joins a worktree is news too: its conflicts now have somebody to be told.
    const audience = new Set(liveAgents(board).map(({ worktree }) => worktree));
    const startedMs = performance.now();
    const state = derivedId(32, await stateOfWork(git), ...[...audience].map(String).sort());
    this.lookMs = performance.now() - startedMs;
    const hasSettled = state === this.#lastSeen;
    this.#lastSeen = state;
    if (state === this.#lastScanned) return;
    this.#unsettledSinceMs ??= performance.now();
    if (!hasSettled && performance.now() - this.#unsettledSinceMs < RADAR_UNSETTLED_MS_MAX) return;

    sweepScratchFolders();
    recordScan(board, await scan(git, () => {}));
    this.#lastScanned = state;
    this.#unsettledSinceMs = undefined;
  }
}

async function stateOfWork(git: ScratchGit): Promise<string> {
  const parts = [(await defaultBranch(git))?.commit];
  for (const worktree of await listWorktrees(git)) {
    const edits = await editsIn(git, worktree).catch(() => []);
    parts.push(
      worktree.path,
      worktree.head,
      edits.map(({ path, stats }) => [path, stats?.size, stats?.ctimeNs]).join(),
    );
  }
  return parts.join("\0");
}
