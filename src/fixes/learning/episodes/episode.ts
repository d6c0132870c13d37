// An episode is one agent's work on one failure, from when it fails until it passes. This file has its state,
// and pure functions that separate what fixed the failure from the dead ends.

import { basename } from "node:path";
import { wordsOf } from "../../../core/search/tokens.ts";
import { exactKeysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { IncomingCommit } from "../../../knowledge/model/change.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
import { type AgentWork, isEmptyWork, isTooLarge } from "../changes/change-draft.ts";
import { type FileChange, hashOfLine, lineHashesOf, significantLines } from "../changes/file-change.ts";
import type { FailingRun } from "../commands/failing-run.ts";
import type { SetupEvidence } from "../commands/setup-evidence.ts";
import { COMMANDS_COMPARED_MAX, DEAD_ENDS } from "../limits.ts";
import type { SkipReason } from "../skips.ts";

/** Stored as JSON in the board's `episodes` table, so the keys must not be renamed. */
export interface Episode {
  /** The occurrence that opened the episode. */
  sighting: Occurrence;
  /** The different command lines that have produced the failure. */
  runs: FailingRun[];
  openedAtMs: number;
  /** When the command last failed. */
  failedAtMs: number;
  /** The number of failing runs, not counting plain retries. */
  tries: number;
  /** The end of the failure's output, where tools print their advice. */
  advice: string;
  /** The commands that changed something since the last failing run. */
  commands: string[];
  /**
   * For each command, here or in `attempts`, that may be a set-up fix: why, which ignored or missing paths it
   * created, and which files it wrote.
   */
  evidence: Record<string, { reason: SetupEvidence; makes: string[]; wrote: string[] }>;
  /** How many commands that do work have run since the last failing run. */
  commandsSince: number;
  /** The branch or commit named by a rebase, merge, pull or cherry-pick since the last failing run. */
  merged?: IncomingCommit;
  /**
   * Changes after which the same failure came back. Each holds only what was new in it. `hasLeftTraces` means
   * that its commands changed ignored files, as an install does, so they may still be part of the fix.
   */
  attempts: (AgentWork & { hasLeftTraces: boolean })[];
  /**
   * The changed files at the last failing run: each path's content stamp, and the hashes of the changed
   * lines.
   */
  lastSeen: { stamps: Record<string, string>; marks: string[] };
  /** Files that the failing command writes itself. They are never part of a patch. */
  leftovers: string[];
  /**
   * The work done when a different failure replaced this one. `mayBeBroken` means that this work may have
   * caused that failure.
   */
  part?: AgentWork & { atMs: number; mayBeBroken: boolean };
  /** The version ids of the fixes that were shown to the agent. */
  shown: string[];
  /**
   * The version ids of the fixes that were shown, or that did not fit the agent. Any other fix is new, and
   * worth a notice.
   */
  considered: string[];
  /**
   * True if something ran or was edited since the last failing run, so that a pass does not prove the failure
   * flaky.
   */
  isStirred: boolean;
  /**
   * True if the worktree can no longer be compared with the baseline, as after a checkout. No patch is
   * learned then.
   */
  isVoid: boolean;
  voidReason?: SkipReason;
  /** True if a shell command may have edited files since the first failure. Hooks cannot see which files. */
  hasShellEdits?: boolean;
  /** True if a file was edited since the last failing run. */
  isEdited: boolean;
  /** True while the agent's uncommitted work is in the stash. */
  isStashed?: boolean;
  /** True if the failure also happened without the agent's uncommitted work. */
  isPreexisting?: boolean;
}

const ATTEMPTS_MAX = 2 * DEAD_ENDS.kept;
const SYNTAX_ERROR =
  /syntax|pars(?:e|ing)|unexpected (?:token|end|char|indent)|unterminated|unclosed|\bTS1\d{3}\b/i;

export const fingerprintOf = ({ sighting: occurrence }: Episode): string => occurrence.failure.fingerprint;

export function newEpisode(occurrence: Occurrence, advice: string, run: FailingRun, atMs: number): Episode {
  const times = { openedAtMs: atMs, failedAtMs: atMs, tries: 1, commandsSince: 0 };
  const tried = {
    commands: [],
    evidence: {},
    attempts: [],
    lastSeen: { stamps: {}, marks: [] },
    leftovers: [],
  };
  const flags = { isStirred: false, isVoid: false, isEdited: false };
  return {
    sighting: occurrence,
    advice,
    runs: [run],
    shown: [],
    considered: [],
    ...times,
    ...tried,
    ...flags,
  };
}

/** False once another failure has replaced this one, or the agent has run many other commands since. */
export function isBeingWorkedOn({ part, commandsSince }: Episode): boolean {
  return !part && commandsSince < COMMANDS_COMPARED_MAX;
}

/**
 * Whether a failure belongs to this episode: it has the same fingerprint, or the same causes from another
 * test or command.
 */
export function isOfFailure({ sighting: { failure: first } }: Episode, failure: Failure): boolean {
  const [ours, theirs] = [exactKeysOf(first), exactKeysOf(failure)];
  return first.fingerprint === failure.fingerprint || (ours.length > 0 && ours.join() === theirs.join());
}

/** The files that changed since the last failing run, without those that only a set-up step wrote. */
export function freshEdits(
  { lastSeen, evidence, isEdited }: Episode,
  files: readonly FileChange[],
): FileChange[] {
  const generated = isEdited ? [] : Object.values(evidence).flatMap(({ wrote }) => wrote);
  return files.filter(({ path, stamp }) => lastSeen.stamps[path] !== stamp && !generated.includes(path));
}

/**
 * Whether no file has changed and no set-up command has run since the last failing run. `files` are all that
 * differ from the baseline.
 */
export function isUnchanged(
  { commands, lastSeen: { stamps } }: Episode,
  files: readonly FileChange[],
): boolean {
  const isSame =
    files.length === Object.keys(stamps).length && files.every(({ path, stamp }) => stamps[path] === stamp);
  return isSame && commands.length === 0;
}

/**
 * The episode after the same failure came back: what was done since the last failing run becomes an attempt.
 */
export function afterAttempt(
  episode: Episode,
  files: readonly FileChange[],
  hasLeftTraces: boolean,
): Episode {
  const { lastSeen, commands, attempts } = episode;
  const fresh = files
    .filter(({ path, stamp }) => lastSeen.stamps[path] !== stamp)
    .map((file) => ({
      ...file,
      lines: significantLines(file).filter((line) => !lastSeen.marks.includes(hashOfLine(file.path, line))),
    }));
  const attempt = { files: fresh, commands, hasLeftTraces };
  return {
    ...episode,
    commands: [],
    attempts:
      isEmptyWork(attempt) || isTooLarge(attempt) ? attempts : [...attempts, attempt].slice(-ATTEMPTS_MAX),
    lastSeen: {
      stamps: Object.fromEntries(files.map(({ path, stamp }) => [path, stamp])),
      marks: isTooLarge({ files: [...files] }) ? [] : lineHashesOf(files),
    },
  };
}

/** Everything that the agent did since the first failure, dead ends included. */
export function workOf({ attempts, commands }: Episode, files: FileChange[]): AgentWork {
  return { files, commands: [...attempts.flatMap((attempt) => attempt.commands), ...commands] };
}

/**
 * Splits the agent's work into what lasted until the pass, and the dead ends: attempts of which nothing is
 * left. `files` are the changed files at the pass.
 */
export function separateDeadEnds(
  episode: Episode,
  files: FileChange[],
): { work: AgentWork; deadEnds: AgentWork[] } {
  const own = episode.part
    ? partOrWhole(episode.part, { files, commands: episode.commands })
    : { files, commands: episode.commands };
  const marks = lineHashesOf(files);
  const isKeptLine = (path: string, line: string): boolean => marks.includes(hashOfLine(path, line));
  const isKept = ({ path, lines }: FileChange): boolean =>
    lines.length > 0
      ? lines.some((line) => isKeptLine(path, line))
      : files.some((file) => file.path === path);
  const kept = episode.attempts.filter((attempt) => attempt.hasLeftTraces || attempt.files.some(isKept));
  const commands = [...kept.flatMap((attempt) => attempt.commands), ...own.commands];

  const mayBeIgnoredNow = files.some(({ path }) => path.endsWith(".gitignore"));
  const deadEnds = episode.attempts.map((attempt) => ({
    files: attempt.files.filter((file) => !isKept(file) && !mayBeIgnoredNow),
    commands: attempt.commands.filter((command) => !commands.includes(command)),
  }));
  return {
    work: { files: own.files, commands },
    deadEnds: deadEnds.filter((deadEnd) => !isEmptyWork(deadEnd)),
  };
}

/**
 * Whether these edits may have caused the next failure, as with a syntax error or an error in an edited file.
 * That failure may then only hide the earlier one.
 */
export function mayBeCausedBy(files: readonly FileChange[], before: Failure, next: Failure): boolean {
  const wasThere = next.signature.split("\n").every((error) => before.signature.split("\n").includes(error));
  const places = next.excerpt.match(/[\w.-]+(?=(?::|\(|", line )\d)/g) ?? [];
  const isInOurs = files.some(({ path }) => places.some((lineContext) => lineContext === basename(path)));
  return !wasThere && (isInOurs || SYNTAX_ERROR.test(next.headline));
}

/**
 * The fix for a failure that another one replaced: the work done up to then, if it was sound and lasted until
 * the pass. Otherwise the whole work, which is known to have passed.
 */
function partOrWhole(part: NonNullable<Episode["part"]>, whole: AgentWork): AgentWork {
  const hasLasted = (file: FileChange): boolean => {
    const final = whole.files.find(({ path }) => path === file.path);
    const lasting = new Set(final && wordsOf(significantLines(final).join("\n")));
    return (
      final !== undefined && wordsOf(significantLines(file).join("\n")).every((word) => lasting.has(word))
    );
  };
  return !part.mayBeBroken && part.files.every(hasLasted) ? part : whole;
}
