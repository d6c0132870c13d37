// One agent's work on one failure, and the fix that can be made of it at the end.

import { basename } from "node:path";
import { wordsOf } from "../../../core/search/tokens.ts";
import { exactKeysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { Arrival } from "../../../knowledge/change.ts";
import type { Occurrence } from "../../../knowledge/events.ts";
import { isNothing, isTooLarge, type Work } from "../changes/change.ts";
import { type FileChange, markOf, marksOf, tellingLines } from "../changes/file-change.ts";
import type { Evidence } from "../commands/evidence.ts";
import type { FailingRun } from "../commands/failing-run.ts";
import { COMMANDS_WATCHED, DEAD_ENDS } from "../limits.ts";
import type { SkipReason } from "../skips.ts";

export interface Episode {
  sighting: Occurrence;
  runs: FailingRun[];
  openedAtMs: number;
  failedAtMs: number;
  tries: number;
  /** The end of its output, where tools give their advice. */
  advice: string;
  /** Those that changed something since it last failed. */
  commands: string[];
  /** What speaks for each of those commands, and for those of its attempts. */
  evidence: Record<string, { reason: Evidence; makes: string[]; wrote: string[] }>;
  /** How many commands have done work since it last failed. */
  commandsSince: number;
  /** The rebase, merge, pull or cherry-pick since then, as far as its words tell. */
  merged?: Arrival;
  /** Each was followed by the same failure, and holds only what was new in it. */
  attempts: (Work & { hasLeftTraces: boolean })[];
  /** The files that had changed when it last failed, with their stamps, and the marks of their lines. */
  lastSeen: { stamps: Record<string, string>; marks: string[] };
  /** Files that the failing command writes itself. */
  leftovers: string[];
  /** What had been done when another failure took its place. */
  part?: Work & { atMs: number; mayBeBroken: boolean };
  /** The versions of fixes that its agent was told of. */
  shown: string[];
  /** Those, and the ones that did not fit its agent. Any other is news. */
  considered: string[];
  /** Something has changed that no fix could show, so a pass is no proof of flakiness. */
  isStirred: boolean;
  /** Its worktree can no longer be compared with that of the failure. */
  isVoid: boolean;
  voidReason?: SkipReason;
  /** A command has edited files since its first failure, and no hook can tell which. */
  hasShellEdits?: boolean;
  /** Its agent has edited a file since it last failed. */
  isEdited: boolean;
  /** Its agent's uncommitted work is in the stash. */
  isStashed?: boolean;
  /** It has failed without that work too. */
  isPreexisting?: boolean;
}

const ATTEMPTS_MAX = 2 * DEAD_ENDS.kept;
const SOUNDS_BROKEN =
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

/** False once another failure has taken its place, or its agent has turned to other work. */
export function isBeingWorkedOn({ part, commandsSince }: Episode): boolean {
  return !part && commandsSince < COMMANDS_WATCHED;
}

/** The same output, or the same causes from another test or command. */
export function isOfFailure({ sighting: { failure: first } }: Episode, failure: Failure): boolean {
  const [ours, theirs] = [exactKeysOf(first), exactKeysOf(failure)];
  return first.fingerprint === failure.fingerprint || (ours.length > 0 && ours.join() === theirs.join());
}

/** The files that have changed since it last failed, but for those that only its set-up steps have written. */
export function freshEdits(
  { lastSeen, evidence, isEdited }: Episode,
  files: readonly FileChange[],
): FileChange[] {
  const generated = isEdited ? [] : Object.values(evidence).flatMap(({ wrote }) => wrote);
  return files.filter(({ path, stamp }) => lastSeen.stamps[path] !== stamp && !generated.includes(path));
}

/** Since it last failed. `files` are all that differ from the first failure. */
export function isUnchanged(
  { commands, lastSeen: { stamps } }: Episode,
  files: readonly FileChange[],
): boolean {
  const isSame =
    files.length === Object.keys(stamps).length && files.every(({ path, stamp }) => stamps[path] === stamp);
  return isSame && commands.length === 0;
}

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
      lines: tellingLines(file).filter((line) => !lastSeen.marks.includes(markOf(file.path, line))),
    }));
  const attempt = { files: fresh, commands, hasLeftTraces };
  return {
    ...episode,
    commands: [],
    attempts:
      isNothing(attempt) || isTooLarge(attempt) ? attempts : [...attempts, attempt].slice(-ATTEMPTS_MAX),
    lastSeen: {
      stamps: Object.fromEntries(files.map(({ path, stamp }) => [path, stamp])),
      marks: isTooLarge({ files: [...files] }) ? [] : marksOf(files),
    },
  };
}

/** All that was done since the first failure. */
export function workOf({ attempts, commands }: Episode, files: FileChange[]): Work {
  return { files, commands: [...attempts.flatMap((attempt) => attempt.commands), ...commands] };
}

/** `files` are those at the pass. An attempt of which nothing is left there was a dead end. */
export function solutionOf(episode: Episode, files: FileChange[]): { work: Work; deadEnds: Work[] } {
  const own = episode.part
    ? ownPart(episode.part, { files, commands: episode.commands })
    : { files, commands: episode.commands };
  const marks = marksOf(files);
  const isKeptLine = (path: string, line: string): boolean => marks.includes(markOf(path, line));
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
    deadEnds: deadEnds.filter((deadEnd) => !isNothing(deadEnd)),
  };
}

/** The next failure may come of a slip in these files, and only hide the one before it. */
export function mayBeCausedBy(files: readonly FileChange[], before: Failure, next: Failure): boolean {
  const wasThere = next.signature.split("\n").every((error) => before.signature.split("\n").includes(error));
  const places = next.excerpt.match(/[\w.-]+(?=(?::|\(|", line )\d)/g) ?? [];
  const isInOurs = files.some(({ path }) => places.some((place) => place === basename(path)));
  return !wasThere && (isInOurs || SOUNDS_BROKEN.test(next.headline));
}

/** In doubt it is the whole, which is known to have worked. */
function ownPart(part: NonNullable<Episode["part"]>, whole: Work): Work {
  const hasLasted = (file: FileChange): boolean => {
    const final = whole.files.find(({ path }) => path === file.path);
    const lasting = new Set(final && wordsOf(tellingLines(final).join("\n")));
    return final !== undefined && wordsOf(tellingLines(file).join("\n")).every((word) => lasting.has(word));
  };
  return !part.mayBeBroken && part.files.every(hasLasted) ? part : whole;
}
