// The interfaces through which learning and recall look at an agent's worktree. live/ implements them with
// git, and `replay` with a transcript, so that the same code judges both.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import type { Settings } from "../../core/settings/settings.ts";
import type { IncomingCommit } from "../../knowledge/model/change.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import type { FileChange } from "./changes/file-change.ts";
import type { LineReader } from "./changes/patch-fits.ts";
import type { Episode } from "./episodes/episode.ts";
import type { SkipReason } from "./skips.ts";

/** An agent with its board and its worktree. */
export interface AgentContext {
  board: Board;
  settings: Settings;
  agent: Agent;
  /** Undefined outside a repository. */
  worktree: Worktree | undefined;
  projectId(): string;
}

/** Paths are relative to `root`. */
export interface Worktree extends LineReader {
  root: string;
  /** Whether the path exists. Undefined if that cannot be known, as in a replay. */
  has(path: string): boolean | undefined;
  isTracked(path: string): boolean;
  head(): string | undefined;
  hasCommit(id: string): boolean;
  /** The tracked files that differ from a commit. Undefined if the worktree is too large to tell. */
  changedSince(commit: string): string[] | undefined;
  /**
   * The commit that contains a patch, if this clone has one. It is looked up on demand, since authors often
   * commit after the fix was learned.
   */
  commitHolding(fix: Fix): string | undefined;
  /**
   * Loads the change tracker lazily, since an agent's first failure does not need it. `edited` are the files
   * that hooks last saw the agent edit, or undefined without hooks. In a worktree that is too large to
   * compare, only those files are looked at.
   */
  changeTracker(edited: readonly string[] | undefined): Promise<ChangeTracker>;
}

/**
 * Saves baselines and compares the worktree with them. It caches what it reads, so use a new one for each
 * command.
 */
export interface ChangeTracker {
  /** Saves the present state, or says why it cannot serve as a baseline. */
  takeBaseline(failedAtMs: number): SavedBaseline | SkipReason;
  /** Adds files that are about to be edited to a partial baseline. */
  extendBaseline?(baselineJson: string, paths: readonly string[], failedAtMs: number): string;
  /**
   * Compares the worktree with a baseline. Untracked files written since `beganAtMs` are taken for the
   * command's own output.
   */
  changesSince(
    baselineJson: string,
    episode: Episode,
    beganAtMs: number | undefined,
  ): WorktreeChanges | SkipReason;
  writtenSince(sinceMs: number): WrittenPaths;
}

export interface SavedBaseline {
  json: string;
  uncommitted: UncommittedPaths;
  head?: string;
  /** True if the baseline leaves out some uncommitted files. */
  isPartial?: boolean;
}

/** Maps each uncommitted path to whether it is untracked. Undefined if not all of them are known. */
export type UncommittedPaths = ReadonlyMap<string, boolean> | undefined;

export interface WorktreeChanges {
  /** The files that differ from the baseline. */
  files: FileChange[];
  /** Files that the failing command writes itself. */
  leftovers: string[];
  uncommitted?: UncommittedPaths;
  /** The commit that the worktree was on at the failure. */
  base?: string;
  /**
   * Set if a merge, rebase, pull or cherry-pick has brought in commits. `files` then has only the agent's own
   * edits.
   */
  arrival?: IncomingCommit;
  /**
   * The changes that were uncommitted at the failure. This and `ignoredChanges` are functions because they
   * are slow.
   */
  ownChanges?(): FileChange[];
  /**
   * Whether anything that git ignores has changed since the last failing run: nothing, something inside an
   * ignored folder, or a single ignored file.
   */
  ignoredChanges?(): "none" | "in folders" | "files";
}

export interface WrittenPaths {
  files: string[];
  /** The new files and folders that git ignores, such as `node_modules`. */
  made: string[];
}
