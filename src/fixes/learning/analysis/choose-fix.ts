// Chooses the kind of fix (command, set-up, patch or commit) that an episode yields once its agent has got
// past the failure.

import { missingOf } from "../../../fingerprint/causes/keys.ts";
import type { Cause } from "../../../fingerprint/types.ts";
import type { IncomingCommit } from "../../../knowledge/model/change.ts";
import { CHANGE } from "../../limits.ts";
import {
  type AgentWork,
  type ChangeDraft,
  commitDraft,
  isEmptyWork,
  patchDraft,
  setupDraft,
} from "../changes/change-draft.ts";
import type { FileChange } from "../changes/file-change.ts";
import { ownChangeOf } from "../changes/own-change.ts";
import { isPointedTo, relevantFiles } from "../changes/relevant-files.ts";
import { isStrong, type SetupEvidence } from "../commands/setup-evidence.ts";
import { type Episode, freshEdits, separateDeadEnds, workOf } from "../episodes/episode.ts";
import { isNeverKept } from "../unsafe.ts";
import type { WorktreeChanges } from "../worktree.ts";
import type { ChangedCommand } from "./changed-command.ts";
import type { EpisodeOutcome, WorktreeProbe } from "./types.ts";

export interface HowItPassed {
  /** True if the failed command itself has passed. */
  isRerun: boolean;
  /** Set if the agent got past the error by running the command in another way. */
  command?: ChangedCommand;
}

/**
 * Undefined if only a different command has passed and an edit or a merge may be the reason. The episode then
 * stays open.
 */
export function outcomeOf(
  episode: Episode,
  { isRerun, command }: HowItPassed,
  probe: WorktreeProbe,
): EpisodeOutcome | undefined {
  const commandFix = command?.draft;
  const ranOnly = workOf(episode, []);
  const setup = setupFixOf(episode, episode.commands);
  if (command?.answersError && !setup) return { work: ranOnly, draft: commandFix };
  if (!episode.runs.some(({ doesWork }) => doesWork)) return { work: ranOnly, draft: commandFix };
  if (setup && isSetupEnough(episode)) return { work: ranOnly, draft: setup };

  const changes = probe.changes(episode);
  const isMissing = missingOf(episode.sighting.failure).length > 0;
  if (!changes) return isRerun || setup ? { work: ranOnly, draft: isMissing ? setup : undefined } : undefined;
  const { base, arrival } = changes;
  const isEdited = episode.part
    ? freshEdits(episode, episode.part.files).length > 0
    : hasEdits(episode, changes);
  if (arrival && !isRerun) return undefined;
  if (arrival)
    return {
      work: ranOnly,
      base,
      hasMerged: true,
      draft: isEdited ? undefined : commitFixOf(episode, arrival),
    };
  const { work, deadEnds } = separateDeadEnds(episode, changes.files);
  if (!isEdited) return { work, base, ...fixWithoutEdits(episode, work, commandFix) };
  if (!isRerun) return undefined;
  return {
    work,
    base,
    draft: fixWithEdits(
      episode,
      { ...work, commands: [...work.commands, ...(commandFix?.commands ?? [])] },
      deadEnds,
      changes,
      commandFix,
    ),
  };
}

/** A set-up fix made of those commands that have evidence. Undefined if none has. */
export function setupFixOf(episode: Episode, commands: readonly string[]): ChangeDraft | undefined {
  const reasonFor = (command: string): SetupEvidence | undefined => episode.evidence[command]?.reason;
  const isAlone = commands.length === 1;
  const isCertain = commands.some((command) => isStrong(reasonFor(command)));
  const kept = commands.filter((command) => {
    const reason = reasonFor(command);
    if (reason === "script") return isAlone;
    // If the agent also edited files, `touch` alone may not be the fix: the content written to the new file
    // may have mattered.
    if (episode.isEdited && /(?:^|&& )touch /.test(command)) return false;
    return isRoutineStep(episode, command) ? !isCertain : reason !== undefined;
  });
  const makes = new Set(kept.flatMap((command) => episode.evidence[command]?.makes ?? []));
  return kept.length > 0 ? setupDraft(kept.slice(-CHANGE.commands), [...makes]) : undefined;
}

/**
 * Whether a set-up step explains the pass whatever else was edited: it created what was missing, or git
 * itself advised it.
 */
export function isSetupEnough({ commands, evidence, sighting: { failure } }: Episode): boolean {
  return commands.some((command) => {
    const reason = evidence[command]?.reason;
    return (
      reason === "made" || (reason === "named" && failure.tool === "git" && failure.category === "general")
    );
  });
}

/**
 * Whether this fix can explain that a cause has gone. An install or a build sets no variable, so if a
 * "missing variable" error is gone after one, the code that needs it was just not reached.
 */
export function mayHaveFixed(
  { evidence }: Episode,
  draft: ChangeDraft | undefined,
  { missing }: Cause,
): boolean {
  if (draft?.kind !== "setup" || missing?.what !== "variable") return true;
  return draft.commands.some((command) => !["installs", "builds"].includes(evidence[command]?.reason ?? ""));
}

/** Whether any file was changed or changed back since the command last failed. */
export function hasEdits(episode: Episode, { files }: WorktreeChanges): boolean {
  const isUndone = Object.keys(episode.lastSeen.stamps).some(
    (path) => !files.some((file) => file.path === path),
  );
  return isUndone || freshEdits(episode, files).length > 0;
}

function fixWithoutEdits(
  episode: Episode,
  work: AgentWork,
  commandFix: ChangeDraft | undefined,
): Omit<EpisodeOutcome, "work"> {
  const setup = setupFixOf(episode, work.commands);
  if (setup || commandFix)
    return {
      draft:
        commandFix && setup?.commands.every((one) => isRoutineStep(episode, one)) !== false
          ? commandFix
          : setup,
    };
  return {
    unproven: work.commands
      .filter((command) => !isNeverKept(command))
      .map((command) => setupDraft([command])),
  };
}

function fixWithEdits(
  episode: Episode,
  work: AgentWork,
  deadEnds: readonly AgentWork[],
  changes: WorktreeChanges,
  commandFix: ChangeDraft | undefined,
): ChangeDraft | undefined {
  const { failure } = episode.sighting;
  const isKept = (command: string): boolean =>
    commandFix?.commands.includes(command) ||
    ["made", "named", "installs"].includes(episode.evidence[command]?.reason ?? "");
  const commands = work.commands.filter(isKept);
  const isSetUp =
    missingOf(failure).length > 0 || commands.some((one) => isStrong(episode.evidence[one]?.reason));
  const setup = isSetUp ? setupFixOf(episode, work.commands) : undefined;
  if (setup && !work.files.some((file) => isPointedTo(file, failure))) return setup;

  const files = relevantFiles(work.files, failure);
  if (files.length === 0) return undefined;
  const wasTried = (file: FileChange): boolean =>
    isPointedTo(file, failure) || files.some(({ path }) => path === file.path);
  const tried = deadEnds
    .map((deadEnd) => ({ files: deadEnd.files.filter(wasTried), commands: deadEnd.commands.filter(isKept) }))
    .filter((deadEnd) => !isEmptyWork(deadEnd));
  const ownChange = episode.isPreexisting ? [] : ownChangeOf(changes.ownChanges?.() ?? [], files, failure);
  return {
    ...patchDraft({ files, commands }, work, tried),
    ownChange: ownChange.length > 0 ? ownChange : undefined,
    hasUnseen:
      (work.commands.length === 0 && !episode.part && changes.ignoredChanges?.() === "files") || undefined,
  };
}

/**
 * A commit fix for a failure that a merge has ended. Errors of git itself get none, since they are about the
 * state of a branch and not about its code.
 */
function commitFixOf(episode: Episode, arrival: IncomingCommit): ChangeDraft | undefined {
  const { tool, category } = episode.sighting.failure;
  const named = {
    ...arrival,
    branch: arrival.branch ?? episode.merged?.branch,
    commit: arrival.commit ?? episode.merged?.commit,
  };
  const setup = setupFixOf(
    episode,
    episode.commands.filter((command) => !isRoutineStep(episode, command)),
  );
  // If a set-up step ran as well as the merge, it is unknown which of the two was needed.
  if (setup || (tool === "git" && category === "general")) return undefined;
  return named.commit || named.branch ? commitDraft(named) : undefined;
}

/** Whether a command is a build or a formatter, which agents run after any edit. */
function isRoutineStep({ evidence }: Episode, command: string): boolean {
  return evidence[command]?.reason === "builds" || evidence[command]?.reason === "mends";
}
