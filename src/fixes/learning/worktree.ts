// What learning and recall need to know of an agent's worktree. Git answers for an agent at work, and the
// transcript for one that is replayed, so that both are judged by the same code.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import type { Settings } from "../../core/settings/settings.ts";
import type { Arrival } from "../../knowledge/change.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import type { FileChange } from "./changes/file-change.ts";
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
export interface Worktree {
  root: string;
  /** Undefined where that cannot be known. */
  has(path: string): boolean | undefined;
  isTracked(path: string): boolean;
  /** A transcript shows only the lines that its agent has written. */
  linesOf(path: string): { lines: string[]; isWhole: boolean };
  head(): string | undefined;
  hasCommit(id: string): boolean;
  /** The tracked files that differ from a commit. */
  changedSince(commit: string): string[];
  /** The commit that holds a patch, as far as this clone can see. That often comes after the pass. */
  commitHolding(fix: Fix): string | undefined;
  /**
   * Loaded only where it is needed, which an agent's first failure does not. `edited` are the files that hooks
   * last saw the agent edit, if it has hooks. A worktree that is too large to compare is judged by those.
   */
  witness(edited: readonly string[] | undefined): Promise<Witness>;
}

/** Tells how the worktree has changed. It serves one command. */
export interface Witness {
  /** The state to compare with later, or why that cannot be had. */
  takeBaseline(failedAtMs: number): SavedState | SkipReason;
  /** Adds files that are about to be edited to a partial baseline. */
  extendBaseline?(baselineJson: string, paths: readonly string[], failedAtMs: number): string;
  /** What was written since `beganAtMs` is the command's own doing. */
  changesSince(baselineJson: string, episode: Episode, beganAtMs: number | undefined): Changes | SkipReason;
  writtenSince(sinceMs: number): Written;
}

export interface SavedState {
  json: string;
  uncommitted: Uncommitted;
  head?: string;
  /** It leaves out some uncommitted files. */
  isPartial?: boolean;
}

/** Whether each uncommitted path is untracked. Undefined where not all of them are known. */
export type Uncommitted = ReadonlyMap<string, boolean> | undefined;

export interface Changes {
  /** Those that differ from the episode's first failure. */
  files: FileChange[];
  /** Files that the failing command writes itself. */
  leftovers: string[];
  uncommitted?: Uncommitted;
  /** The commit that the worktree was on at the failure. */
  base?: string;
  /** Other commits have come in, and `files` has only the agent's own edits since. */
  arrival?: Arrival;
  /** What was uncommitted at the failure. This and the next take time to find out. */
  ownChanges?(): FileChange[];
  /** Whether anything that git ignores has changed since it last failed, and whether a lone file has. */
  ignoredChanges?(): "none" | "in folders" | "files";
}

export interface Written {
  files: string[];
  /** Ignored files and folders that are new. */
  made: string[];
}
