// Whether a patch fits the worktree of the agent that would be given it.
import type { Change, ChangedLines } from "../../../knowledge/change.ts";
import type { Worktree } from "../worktree.ts";
import { isMostly } from "./applied.ts";
import type { FileChange } from "./file-change.ts";
import { filesInDiff, markOf, withoutFormatting } from "./file-change.ts";

/** A line with a mask or a cut in it is in no file. */
export const IS_ALTERED = /<[\w-]+>|~|…/;

export function patchApplies({ diff = "", ownChange = [] }: Change, worktree: Worktree): boolean {
  const files = filesInDiff(diff);
  const isThereAlready = files.length > 0 && files.every((file) => isApplied(file, worktree));
  return (
    !isThereAlready &&
    files.every((file) => fileApplies(file, worktree)) &&
    ownChange.every((own) => hasChange(own, worktree))
  );
}

/** The worktree has the patch's lines, by whatever way they came. */
export function hasPatch({ files, marks }: Change, worktree: Worktree): boolean {
  const present = new Set(files.flatMap((path) => [...marksIn(path, worktree)]));
  return marks.length > 0 && isMostly(marks, (mark) => present.has(mark));
}

function fileApplies(file: FileChange, worktree: Worktree): boolean {
  if (!worktree.linesOf(file.path).isWhole) return true;
  const has = finderIn(file.path, worktree);
  const context = linesBehind(" ", file);
  return linesBehind("-", file).every(has) && (context.length === 0 || context.some(has));
}

function isApplied(file: FileChange, worktree: Worktree): boolean {
  const has = finderIn(file.path, worktree);
  const [added, removed] = [linesBehind("+", file), linesBehind("-", file)];
  // A line that was only added may well stand elsewhere in the file already.
  return added.length > 0 && removed.length > 0 && added.every(has) && !removed.every(has);
}

function hasChange({ path, added, removed }: ChangedLines, worktree: Worktree): boolean {
  const present = marksIn(path, worktree);
  if (added.length > 0) return added.every((mark) => present.has(mark));
  return removed.length > 0 && worktree.linesOf(path).isWhole && !removed.some((mark) => present.has(mark));
}

function linesBehind(sign: string, { lines }: FileChange): string[] {
  return lines
    .filter((line) => line.startsWith(sign) && /\w/.test(line) && !IS_ALTERED.test(line))
    .map((line) => line.slice(1));
}

function finderIn(path: string, worktree: Worktree): (line: string) => boolean {
  const present = new Set(worktree.linesOf(path).lines.map(withoutFormatting));
  return (line) => present.has(withoutFormatting(line));
}

function marksIn(path: string, worktree: Worktree): Set<string> {
  return new Set(worktree.linesOf(path).lines.map((line) => markOf(path, `+${line}`)));
}
