// Reads all worktrees once: each one's base branch and a snapshot of its files, and the history that links
// them. The radar's scan and `waysign worktrees` both start from this.
import pMap from "p-map";
import { messageOf } from "../../core/errors.ts";
import type { ScratchGit } from "../../core/git/scratch.ts";
import { loadConfig } from "../../core/settings/load.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type BaseBranch, BaseFinder } from "./git/bases.ts";
import { CommitGraph } from "./git/commit-graph.ts";
import { Comparer } from "./git/compare.ts";
import { commitSnapshots, draftSnapshot, type SnapshotDraft, type WorktreeSnapshot } from "./git/snapshot.ts";
import {
  type ListedWorktree,
  type RegisteredWorktree,
  readableAmong,
  registeredWorktrees,
} from "./git/worktrees.ts";
import { GIT_CALLS_AT_ONCE } from "./limits.ts";

/** A worktree's snapshot together with its base branch. */
export interface SurveyedWorktree extends WorktreeSnapshot {
  base: BaseBranch | undefined;
}

export interface Survey {
  git: ScratchGit;
  graph: CommitGraph;
  comparer: Comparer;
  /** Every worktree that git knows, whether or not it is among `subjects`. */
  registered: RegisteredWorktree[];
  subjects: SurveyedWorktree[];
  /** Worktrees that could not be read this time. */
  skipped: string[];
  warnings: string[];
}

export async function surveyWorktrees(
  { caller, folders }: Workspace,
  git: ScratchGit,
  progress: Progress,
): Promise<Survey> {
  const registered = await registeredWorktrees(git);
  const worktrees = readableAmong(registered);
  const bases = await BaseFinder.of(git, worktrees);
  const [skipped, warnings]: [string[], string[]] = [[], []];

  async function read(
    worktree: ListedWorktree,
    index: number,
  ): Promise<(SnapshotDraft & Pick<SurveyedWorktree, "base">) | undefined> {
    progress(`Reading worktrees: ${index} of ${worktrees.length}`);
    try {
      // Each worktree has its own copy of the project's settings. An error in one is ignored here, since the
      // commands that run in that worktree report it.
      const config = await loadConfig(caller.env, folders, worktree.path).catch(() => undefined);
      const named = config?.settings["conflicts.base"];
      const base = await bases.baseOf(worktree, named);
      if (!base) warnings.push(noBase(named));
      const snapshot = await draftSnapshot(git, worktree);
      warnings.push(...snapshot.warnings);
      return { ...snapshot, base };
    } catch (error) {
      skipped.push(worktree.path);
      warnings.push(`${worktree.path} was left out: ${messageOf(error)}`);
      return undefined;
    }
  }

  const found = await pMap(worktrees, read, { concurrency: GIT_CALLS_AT_ONCE });
  const subjects = await commitSnapshots(
    git,
    found.filter((draft) => draft !== undefined),
  );
  const tips = subjects.flatMap(({ parents, base }) => (base ? [...parents, base.commit] : parents));
  const graph = await CommitGraph.of(git, tips);
  const comparer = new Comparer(git, graph);
  return { git, graph, comparer, registered, subjects, skipped, warnings: [...new Set(warnings)] };
}

function noBase(named: string | undefined): string {
  const cause = named ? `There is no branch ${named}` : "No base branch was found";
  return `${cause}, so only worktrees were compared. Name one in the setting conflicts.base.`;
}
