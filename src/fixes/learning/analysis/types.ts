// What goes into the analysis of one command (see advance-episodes.ts), and what comes out of it.
import type { Cause, Failure } from "../../../fingerprint/types.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
import type { AgentWork, ChangeDraft } from "../changes/change-draft.ts";
import type { FinishedLine } from "../commands/rerun.ts";
import type { LineStep } from "../commands/shell-line.ts";
import type { Episode } from "../episodes/episode.ts";
import type { Worktree, WorktreeChanges, WrittenPaths } from "../worktree.ts";

export interface FinishedCommand extends FinishedLine {
  /** Set if the command failed. */
  occurrence: Occurrence | undefined;
  /** The end of a failure's output, cleaned and redacted. */
  advice: string;
  atMs: number;
}

/** The questions about the worktree that the analysis of one command may ask. */
export interface WorktreeProbe {
  worktree: Pick<Worktree, "has" | "isTracked">;
  /**
   * How the worktree differs from the episode's baseline. Undefined if that cannot be known, as after a
   * checkout.
   */
  changes(episode: Episode): WorktreeChanges | undefined;
  /** The paths that were written while this command ran. */
  written(): WrittenPaths;
}

/**
 * What a command has shown about a failure. "retried" is a rerun with nothing changed, "came_back" is the
 * same failure after a change, and "unproven" is a command fix that a second session must confirm.
 */
export type EpisodeFinding =
  | { kind: "retried"; episode: Episode; passed: boolean }
  | { kind: "came_back"; episode: Episode; work: AgentWork; step: LineStep | undefined }
  /**
   * The agent got past the failure. `causes` are those that are gone. Without a `draft` there is no new fix
   * to learn.
   */
  | ({
      kind: "resolved";
      episode: Episode;
      causes: Cause[];
      tookMs: number;
      step?: LineStep;
    } & EpisodeOutcome)
  | { kind: "unproven"; episode: Episode; draft: ChangeDraft }
  /** The failure happened while the agent's work was stashed or reverted. */
  | { kind: "preexisting"; failure: Failure };

/** The episodes that stay open after a command, and what that command has shown. */
export interface EpisodeUpdate {
  episodes: Episode[];
  findings: EpisodeFinding[];
}

/** What an agent did to get past a failure, and the fix that can be learned from it. */
export interface EpisodeOutcome {
  /** Everything that the agent did. Known fixes get their votes by comparison with it. */
  work: AgentWork;
  /** The fix to learn, if one was found. */
  draft?: ChangeDraft;
  /** Set-up steps without evidence. Each becomes a fix once a second session takes the same step. */
  unproven?: ChangeDraft[];
  /** The commit that the worktree was on at the failure. */
  base?: string;
  /** True if a merge, rebase, pull or cherry-pick has brought in commits since the failure. */
  hasMerged?: boolean;
}
