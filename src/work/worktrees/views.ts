// A worktree as it appears in JSON output. docs/merging.md explains each field.
import { folderOf } from "../../core/text/text.ts";
import type { ConflictView } from "../radar/views.ts";
import type { TaskView } from "../tasks/views.ts";
import type { TestRunView } from "../test-runs/views.ts";

/** Whether a worktree has commits to merge ("unmerged"), and if it has none, why. */
export type WorktreeState =
  "unmerged" | "merged" | "empty" | "base" | "no_base" | "unborn" | "missing" | "unreadable";

/** Why a worktree's commits should not be merged yet. */
export type Obstacle =
  | "unfinished_task"
  | "lost_task"
  | "failed_tests"
  | "outdated_tests"
  | "uncommitted_work"
  | "base_conflict"
  | "prerequisite";

/** What must reach the base branch before a worktree's own commits. */
export interface Need {
  /** The prerequisite. Null if the worktree builds on the other one's commits. */
  task: string | null;
  /** The path of the worktree that has that work. Null if nobody has begun it, or its worktree is gone. */
  worktree: string | null;
}

export interface WorktreeView {
  path: string;
  branch: string | null;
  head: string | null;
  state: WorktreeState;
  base: string | null;
  ahead: number | null;
  behind: number | null;
  /** The number of uncommitted files, untracked ones included. */
  dirty: number | null;
  tasks: TaskView[];
  /** The tasks for which it made its last commit, and that another worktree has taken over. */
  lost_tasks: string[];
  last_check: TestRunView | null;
  conflicts: ConflictView[];
  needs: Need[];
  obstacles: Obstacle[];
}

/** A branch that no worktree has checked out, with the finished tasks on it whose work the base lacks. */
export interface OtherBranch {
  branch: string;
  tasks: string[];
}

export const nameOf = ({ branch, path }: WorktreeView): string => branch ?? folderOf(path);

/**
 * What `merge_order` has for a worktree, and `git merge` takes: its branch, or its commit if it is detached.
 */
export const refOf = ({ branch, head }: WorktreeView): string => branch ?? head ?? "";
