// Builds the `FixChange` of each kind of learned fix (patch, set-up, command, commit) from what an agent did,
// within the size limits for storing it.

import { clip } from "../../../core/text/text.ts";
import type { FixAttempt, FixChange, IncomingCommit } from "../../../knowledge/model/change.ts";
import { CHANGE } from "../../limits.ts";
import type { CommandFix } from "../commands/command-fix.ts";
import { DEAD_ENDS } from "../limits.ts";
import { isUnsafe } from "../unsafe.ts";
import { diffOf, type FileChange, isChangedLine, lineHashesOf } from "./file-change.ts";
import { weakensTests } from "./weakened-tests.ts";

/** The files that an agent changed and the commands that it ran. */
export interface AgentWork {
  files: FileChange[];
  commands: string[];
}

/** A `FixChange` that still lacks the time that it took and the commit that it was made on. */
export type ChangeDraft = Omit<FixChange, "tookMs" | "base">;

const EMPTY_CHANGE = { files: [], commands: [], marks: [], deadEnds: [] };

export const isEmptyWork = ({ files, commands }: AgentWork): boolean =>
  files.length === 0 && commands.length === 0;

export function isTooLarge({ files }: Pick<AgentWork, "files">): boolean {
  const written = files.filter((file) => file.lines.length > 0 || file.isTooLarge);
  return (
    written.length > CHANGE.files ||
    files.length > CHANGE.filesListed ||
    written.some((file) => file.isTooLarge) ||
    written.flatMap(({ lines }) => lines.filter(isChangedLine)).length > CHANGE.lines
  );
}

/**
 * Builds a patch from `relevant`, the part of the agent's work that is tied to the failure. `all` is the
 * whole work: its other files are only named, and all of it is checked for weakened tests.
 */
export function patchDraft(relevant: AgentWork, all: AgentWork, deadEnds: readonly AgentWork[]): ChangeDraft {
  const weakened = weakensTests(all.files) ? ("tests_weakened" as const) : undefined;
  const relevantPaths = new Set(pathsOf(relevant));
  const others = pathsOf({ files: all.files.filter(({ path }) => !relevantPaths.has(path)) });
  const common = { kind: "patch" as const, otherFiles: others.length > 0 ? others : undefined };
  if (isTooLarge(relevant))
    return { ...common, ...EMPTY_CHANGE, files: pathsOf(relevant), doubt: weakened ?? "too_large" };
  return {
    ...common,
    ...attemptOf(relevant, CHANGE.diffChars),
    marks: lineHashesOf(relevant.files),
    deadEnds: deadEnds.slice(-DEAD_ENDS.kept).map((deadEnd) => attemptOf(deadEnd, DEAD_ENDS.diffChars)),
    doubt: weakened ?? (isUnsafe(relevant.commands, relevant.files) ? "unsafe" : undefined),
  };
}

export function setupDraft(commands: string[], makes: string[] = []): ChangeDraft {
  const doubt = isUnsafe(commands, []) ? "unsafe" : undefined;
  return { ...EMPTY_CHANGE, kind: "setup", commands, makes: makes.length > 0 ? makes : undefined, doubt };
}

/**
 * Builds a command fix. `line` is the whole command that worked. The fix is flagged as unsafe only if the
 * failed command was not unsafe already.
 */
export function commandDraft(
  { difference, after }: CommandFix,
  line: string,
  failedLine: string,
): ChangeDraft {
  const doubt = isUnsafe([line], []) && !isUnsafe([failedLine], []) ? "unsafe" : undefined;
  return { ...EMPTY_CHANGE, kind: "command", commands: after ? [after] : [], difference, doubt };
}

export function commitDraft(arrival: IncomingCommit): ChangeDraft {
  return { ...EMPTY_CHANGE, kind: "commit", arrival };
}

function attemptOf(work: AgentWork, diffCharsMax: number): FixAttempt {
  const diff = clip(diffOf(work.files), diffCharsMax) || undefined;
  return { files: pathsOf(work), commands: [...new Set(work.commands)].slice(-CHANGE.commands), diff };
}

function pathsOf({ files }: Pick<AgentWork, "files">): string[] {
  return files
    .map(({ path }) => path)
    .sort()
    .slice(0, CHANGE.filesListed);
}
