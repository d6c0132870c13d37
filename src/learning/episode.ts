// One agent's work on one failure, and the fix that can be made of it at the end.
import { DEAD_ENDS } from "../base/limits.ts";
import { wordsOf } from "../base/tokens.ts";
import type { Sighting } from "../knowledge/events.ts";
import { isNothing, isTooLarge, type Work } from "./changes/change.ts";
import { type FileChange, markOf, marksOf, tellingLines } from "./changes/file-change.ts";
import type { FailingRun } from "./commands/rerun.ts";

export interface Episode {
  sighting: Sighting;
  runs: FailingRun[];
  openedAtMs: number;
  failedAtMs: number;
  tries: number;
  /** Those that changed something since it last failed. */
  commands: string[];
  /** Each was followed by the same failure, and holds only what was new in it. */
  attempts: Work[];
  /** The files that had changed when it last failed, with their stamps, and the marks of their lines. */
  lastSeen: { stamps: Record<string, string>; marks: string[] };
  /** Files that the failing command writes itself. */
  leftovers: string[];
  /** What had been done when another failure took its place. */
  part?: Work & { atMs: number; mayBeBroken: boolean };
  /** The versions of fixes that its agent was told of, or has no need to hear of. */
  shown: string[];
  isStirred: boolean;
  isVoid: boolean;
}

const ATTEMPTS_MAX = 2 * DEAD_ENDS.kept;

export const fingerprintOf = ({ sighting }: Episode): string => sighting.failure.fingerprint;

export function newEpisode(sighting: Sighting, run: FailingRun, atMs: number): Episode {
  const times = { openedAtMs: atMs, failedAtMs: atMs, tries: 1 };
  const tried = { commands: [], attempts: [], lastSeen: { stamps: {}, marks: [] }, leftovers: [] };
  return { sighting, runs: [run], ...times, ...tried, shown: [], isStirred: false, isVoid: false };
}

/** `files` are all that differ from the first failure. */
export function isPlainRetry(
  { commands, isStirred, lastSeen: { stamps } }: Episode,
  files: readonly FileChange[],
): boolean {
  const isSame =
    files.length === Object.keys(stamps).length && files.every(({ path, stamp }) => stamps[path] === stamp);
  return isSame && commands.length === 0 && !isStirred;
}

export function afterAttempt(episode: Episode, files: readonly FileChange[]): Episode {
  const { lastSeen, commands, attempts } = episode;
  const fresh = files
    .filter(({ path, stamp }) => lastSeen.stamps[path] !== stamp)
    .map((file) => ({
      ...file,
      lines: tellingLines(file).filter((line) => !lastSeen.marks.includes(markOf(file.path, line))),
    }));
  const attempt = { files: fresh, commands };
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
  const kept = episode.attempts.filter((attempt) => attempt.files.some(isKept));
  const commands = [...kept.flatMap((attempt) => attempt.commands), ...own.commands];

  const deadEnds = episode.attempts.map((attempt) => ({
    files: attempt.files.filter((file) => !isKept(file)),
    commands: attempt.commands.filter((command) => !commands.includes(command)),
  }));
  return {
    work: { files: own.files, commands },
    deadEnds: deadEnds.filter((deadEnd) => !isNothing(deadEnd)),
  };
}

/**
 * The next failure may have been a slip in this one's fix, which only hid it. So a file counts as it was then
 * only if its words have lasted, and otherwise as it is at the pass.
 */
function ownPart(part: NonNullable<Episode["part"]>, whole: Work): Work {
  const files = part.files.flatMap((file) => {
    const final = whole.files.find(({ path }) => path === file.path);
    if (!final) return [];
    const lasting = new Set(wordsOf(tellingLines(final).join("\n")));
    const hasLasted = wordsOf(tellingLines(file).join("\n")).every((word) => lasting.has(word));
    return hasLasted && !part.mayBeBroken ? file : final;
  });
  const own = { files, commands: part.commands };
  return isNothing(own) ? whole : own;
}
