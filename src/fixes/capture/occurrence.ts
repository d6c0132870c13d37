// Turns a command result into an occurrence: the analysed failure with its command, platform and tool
// versions, redacted and ready to store.
import { homeFolder, pathWithin, realPath } from "../../core/files/paths.ts";
import { COMMAND_CHARS_MAX } from "../../core/limits.ts";
import { clip } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { analyse, examine } from "../../fingerprint/analyse.ts";
import { redactCommand } from "../../fingerprint/redact-command.ts";
import type { CommandResult, Examination, Failure } from "../../fingerprint/types.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import { versionsOf } from "./versions.ts";

export interface AnalysedResult {
  occurrence: Occurrence;
  /** If the output has several errors, the fingerprint that each would have had alone. */
  parts: string[];
  /** All of the output, cleaned and redacted. */
  text: string;
}

/** The occurrence for a result that was reported from elsewhere. Undefined if the result is no failure. */
export function occurrenceOf(workspace: Workspace, result: CommandResult): Occurrence | undefined {
  const failure = analyse(withFolders(workspace, result), workspace.redact);
  return failure && toOccurrence(workspace, result, failure);
}

/**
 * Analyses a result that has just been produced on this machine, and adds the versions of the installed
 * tools.
 */
export function analyseLocalResult(workspace: Workspace, result: CommandResult): AnalysedResult | undefined {
  const { failure, parts, stages } = examineResult(workspace, result);
  if (!failure) return undefined;
  const { cwd, env, isRemote } = workspace.caller;
  const versions = isRemote ? {} : versionsOf({ ...result, cwd: result.cwd ?? cwd, env });
  return { occurrence: toOccurrence(workspace, { ...result, versions }, failure), parts, text: stages.text };
}

/**
 * Analyses a result from a transcript. It uses the worktree that the result names, and assumes no platform or
 * versions.
 */
export function analysePastResult(workspace: Workspace, result: CommandResult): AnalysedResult | undefined {
  const { failure, parts, stages } = examine(
    { home: homeFolder(workspace.caller.env), ...result },
    workspace.redact,
  );
  return (
    failure && {
      occurrence: { ...toOccurrence(workspace, result, failure), platform: "" },
      parts,
      text: stages.text,
    }
  );
}

export function examineResult(workspace: Workspace, result: CommandResult): Examination {
  return examine(withFolders(workspace, result), workspace.redact);
}

/**
 * Adds the folders that the analysis strips from paths: the working folder, the home folder and the worktree.
 */
function withFolders({ caller, repository }: Workspace, result: CommandResult): CommandResult {
  const began = result.cwd ?? caller.cwd;
  // If both the caller and the command started outside the repository, the command must have entered it with
  // a `cd`. It is treated as run at the worktree's root.
  const isVisit =
    repository &&
    [caller.cwd, began].every((path) => pathWithin(repository.worktree, realPath(path)) === undefined);
  const cwd = isVisit ? repository.worktree : began;
  // Paths are made relative to the caller's worktree only if the command ran inside it.
  const isHere = repository && pathWithin(repository.worktree, cwd) !== undefined;
  return {
    ...result,
    cwd,
    home: result.home ?? homeFolder(caller.env),
    worktree: isHere ? repository.worktree : undefined,
  };
}

function toOccurrence(
  { redact, caller }: Pick<Workspace, "redact" | "caller">,
  result: CommandResult,
  failure: Failure,
): Occurrence {
  const versions = Object.entries(result.versions ?? {}).map(([tool, version]) => [
    redact(tool),
    redact(version),
  ]);
  return {
    failure,
    command: result.command ? clip(redactCommand(result.command, redact), COMMAND_CHARS_MAX) : null,
    exitCode: result.hidesExit ? null : (result.exitCode ?? null),
    platform: caller.isRemote ? "" : process.platform,
    versions: Object.fromEntries(versions),
  };
}
