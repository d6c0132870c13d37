// Chooses the kind of fix (command, set-up, patch or commit) that an episode yields once its agent has got
// past the failure.

import { missingOf } from "../../../fingerprint/causes/keys.ts";
import type { Cause } from "../../../fingerprint/types.ts";
import type { Arrival } from "../../../knowledge/change.ts";
import { CHANGE } from "../../limits.ts";
import type { Cure, Work } from "../changes/change-draft.ts";
import { commitOf, isNothing, patchOf, setupOf } from "../changes/change-draft.ts";
import type { FileChange } from "../changes/file-change.ts";
import { ownChangeOf } from "../changes/own-change.ts";
import { filesThatCure, isPointedTo } from "../changes/relevant-files.ts";
import type { Evidence } from "../commands/setup-evidence.ts";
import { isStrong } from "../commands/setup-evidence.ts";
import type { Episode } from "../episodes/episode.ts";
import { freshEdits, solutionOf, workOf } from "../episodes/episode.ts";
import { isNeverKept } from "../unsafe.ts";
import type { Changes } from "../worktree.ts";
import type { OtherCommand } from "./changed-command.ts";
import type { Observer, Outcome } from "./types.ts";

export interface Overcome {
  /** True if the failed command itself has passed. */
  isRerun: boolean;
  /** Set if the agent got past the error by running the command in another way. */
  command?: OtherCommand;
}

/**
 * Undefined if only a different command has passed and an edit or a merge may be the reason. The episode then
 * stays open.
 */
export function outcomeOf(
  episode: Episode,
  { isRerun, command }: Overcome,
  observer: Observer,
): Outcome | undefined {
  const remedy = command?.cure;
  const ranOnly = workOf(episode, []);
  const setup = setupIn(episode, episode.commands);
  if (command?.answersError && !setup) return { work: ranOnly, cure: remedy };
  if (!episode.runs.some(({ doesWork }) => doesWork)) return { work: ranOnly, cure: remedy };
  if (setup && hasCuredByItself(episode)) return { work: ranOnly, cure: setup };

  const changes = observer.changes(episode);
  const isMissing = missingOf(episode.sighting.failure).length > 0;
  if (!changes) return isRerun || setup ? { work: ranOnly, cure: isMissing ? setup : undefined } : undefined;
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
      cure: isEdited ? undefined : curedByCommits(episode, arrival),
    };
  const { work, deadEnds } = solutionOf(episode, changes.files);
  if (!isEdited) return { work, base, ...withoutEdits(episode, work, remedy) };
  if (!isRerun) return undefined;
  return {
    work,
    base,
    cure: withEdits(
      episode,
      { ...work, commands: [...work.commands, ...(remedy?.commands ?? [])] },
      deadEnds,
      changes,
      remedy,
    ),
  };
}

/** A set-up fix made of those commands that have evidence. Undefined if none has. */
export function setupIn(episode: Episode, commands: readonly string[]): Cure | undefined {
  const reasonFor = (command: string): Evidence | undefined => episode.evidence[command]?.reason;
  const isAlone = commands.length === 1;
  const isCertain = commands.some((command) => isStrong(reasonFor(command)));
  const kept = commands.filter((command) => {
    const reason = reasonFor(command);
    if (reason === "script") return isAlone;
    // If the agent also edited files, `touch` alone may not be the fix: the content written to the new file
    // may have mattered.
    if (episode.isEdited && /(?:^|&& )touch /.test(command)) return false;
    return isHabit(episode, command) ? !isCertain : reason !== undefined;
  });
  const makes = new Set(kept.flatMap((command) => episode.evidence[command]?.makes ?? []));
  return kept.length > 0 ? setupOf(kept.slice(-CHANGE.commands), [...makes]) : undefined;
}

/**
 * Whether a set-up step explains the pass whatever else was edited: it created what was missing, or git
 * itself advised it.
 */
export function hasCuredByItself({ commands, evidence, sighting: { failure } }: Episode): boolean {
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
export function mayHaveCured({ evidence }: Episode, cure: Cure | undefined, { missing }: Cause): boolean {
  if (cure?.kind !== "setup" || missing?.what !== "variable") return true;
  return cure.commands.some((command) => !["installs", "builds"].includes(evidence[command]?.reason ?? ""));
}

/** Whether any file was changed or changed back since the command last failed. */
export function hasEdits(episode: Episode, { files }: Changes): boolean {
  const isUndone = Object.keys(episode.lastSeen.stamps).some(
    (path) => !files.some((file) => file.path === path),
  );
  return isUndone || freshEdits(episode, files).length > 0;
}

function withoutEdits(
  episode: Episode,
  work: Work,
  remedy: Cure | undefined,
): Pick<Outcome, "cure" | "unproven"> {
  const setup = setupIn(episode, work.commands);
  if (setup || remedy)
    return {
      cure: remedy && setup?.commands.every((one) => isHabit(episode, one)) !== false ? remedy : setup,
    };
  return {
    unproven: work.commands.filter((command) => !isNeverKept(command)).map((command) => setupOf([command])),
  };
}

function withEdits(
  episode: Episode,
  work: Work,
  deadEnds: readonly Work[],
  changes: Changes,
  remedy: Cure | undefined,
): Cure | undefined {
  const { failure } = episode.sighting;
  const isKept = (command: string): boolean =>
    remedy?.commands.includes(command) ||
    ["made", "named", "installs"].includes(episode.evidence[command]?.reason ?? "");
  const commands = work.commands.filter(isKept);
  const isSetUp =
    missingOf(failure).length > 0 || commands.some((one) => isStrong(episode.evidence[one]?.reason));
  const setup = isSetUp ? setupIn(episode, work.commands) : undefined;
  if (setup && !work.files.some((file) => isPointedTo(file, failure))) return setup;

  const files = filesThatCure(work.files, failure);
  if (files.length === 0) return undefined;
  const wasTried = (file: FileChange): boolean =>
    isPointedTo(file, failure) || files.some(({ path }) => path === file.path);
  const tried = deadEnds
    .map((deadEnd) => ({ files: deadEnd.files.filter(wasTried), commands: deadEnd.commands.filter(isKept) }))
    .filter((deadEnd) => !isNothing(deadEnd));
  const ownChange = episode.isPreexisting ? [] : ownChangeOf(changes.ownChanges?.() ?? [], files, failure);
  return {
    ...patchOf({ files, commands }, work, tried),
    ownChange: ownChange.length > 0 ? ownChange : undefined,
    hasUnseen:
      (work.commands.length === 0 && !episode.part && changes.ignoredChanges?.() === "files") || undefined,
  };
}

/**
 * A commit fix for a failure that a merge has ended. Errors of git itself get none, since they are about the
 * state of a branch and not about its code.
 */
function curedByCommits(episode: Episode, arrival: Arrival): Cure | undefined {
  const { tool, category } = episode.sighting.failure;
  const named = {
    ...arrival,
    branch: arrival.branch ?? episode.merged?.branch,
    commit: arrival.commit ?? episode.merged?.commit,
  };
  const setup = setupIn(
    episode,
    episode.commands.filter((command) => !isHabit(episode, command)),
  );
  // If a set-up step ran as well as the merge, it is unknown which of the two was needed.
  if (setup || (tool === "git" && category === "general")) return undefined;
  return named.commit || named.branch ? commitOf(named) : undefined;
}

/** Whether a command is a build or a formatter, which agents run after any edit. */
function isHabit({ evidence }: Episode, command: string): boolean {
  return evidence[command]?.reason === "builds" || evidence[command]?.reason === "mends";
}
