// From what was done, to what may be stored and handed on.
import { CHANGE, DEAD_ENDS } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import type { Attempt, Change } from "../../knowledge/change.ts";
import { diffOf, type FileChange, isChangedLine, marksOf } from "./file-change.ts";
import { weakensTests } from "./weakened-tests.ts";

export interface Work {
  files: FileChange[];
  commands: string[];
}

export const isNothing = ({ files, commands }: Work): boolean => files.length === 0 && commands.length === 0;

export function isTooLarge({ files }: Pick<Work, "files">): boolean {
  const written = files.filter((file) => file.lines.length > 0 || file.isTooLarge);
  return (
    written.length > CHANGE.files ||
    files.length > CHANGE.filesListed ||
    written.some((file) => file.isTooLarge) ||
    written.flatMap(({ lines }) => lines.filter(isChangedLine)).length > CHANGE.lines
  );
}

export function changeOf(work: Work, deadEnds: readonly Work[], tookMs: number): Change {
  const weakened = weakensTests(work.files) ? ("tests_weakened" as const) : undefined;
  if (isTooLarge(work))
    return {
      files: pathsOf(work),
      commands: [],
      marks: [],
      deadEnds: [],
      tookMs,
      doubt: weakened ?? "too_large",
    };
  return {
    ...attemptOf(work, CHANGE.diffChars),
    marks: marksOf(work.files),
    deadEnds: deadEnds.slice(-DEAD_ENDS.kept).map((deadEnd) => attemptOf(deadEnd, DEAD_ENDS.diffChars)),
    tookMs,
    doubt: weakened,
  };
}

function attemptOf(work: Work, diffCharsMax: number): Attempt {
  const diff = clip(diffOf(work.files), diffCharsMax) || undefined;
  return { files: pathsOf(work), commands: [...new Set(work.commands)].slice(-CHANGE.commands), diff };
}

function pathsOf({ files }: Work): string[] {
  return files
    .map(({ path }) => path)
    .sort()
    .slice(0, CHANGE.filesListed);
}
