// Compares a patch with the files of an agent's worktree, so that the patch is offered only where it applies
// and has not been applied yet.
import type { ChangedLines, FixChange } from "../../../knowledge/model/change.ts";
import { type FileChange, filesInDiff, hashOfLine, withoutFormatting } from "./file-change.ts";
import { isMostly } from "./was-applied.ts";

/** The part of a `Worktree` that a patch is compared with. */
export interface LineReader {
  /**
   * The file's lines. `isWhole` is false for a large file, and in a replay where only the lines that the
   * agent wrote are known.
   */
  linesOf(path: string): { lines: string[]; isWhole: boolean };
}

/**
 * Matches a line that redaction or clipping has altered (`<secret>`, `~`, `…`). No real file contains such a
 * line, so it is not looked for.
 */
export const IS_ALTERED = /<[\w-]+>|~|…/;

/**
 * Whether the worktree has the code that the patch changes and lacks the patch itself. If the author's own
 * uncommitted change caused the failure, the worktree must have that change too.
 */
export function patchApplies({ diff = "", ownChange = [] }: FixChange, worktree: LineReader): boolean {
  const files = filesInDiff(diff);
  const isThereAlready = files.length > 0 && files.every((file) => isApplied(file, worktree));
  return (
    !isThereAlready &&
    files.every((file) => fileApplies(file, worktree)) &&
    ownChange.every((own) => hasChange(own, worktree))
  );
}

/** Whether the worktree contains most of the patch's added lines, be it through an edit or a merge. */
export function hasPatch({ files, marks }: FixChange, worktree: LineReader): boolean {
  const present = new Set(files.flatMap((path) => [...lineHashesIn(path, worktree)]));
  return marks.length > 0 && isMostly(marks, (mark) => present.has(mark));
}

function fileApplies(file: FileChange, worktree: LineReader): boolean {
  if (!worktree.linesOf(file.path).isWhole) return true;
  const has = lineFinder(file.path, worktree);
  const context = linesWithSign(" ", file);
  return linesWithSign("-", file).every(has) && (context.length === 0 || context.some(has));
}

function isApplied(file: FileChange, worktree: LineReader): boolean {
  const has = lineFinder(file.path, worktree);
  const [added, removed] = [linesWithSign("+", file), linesWithSign("-", file)];
  // Added lines alone prove nothing, since the same line may stand elsewhere in the file. A removed line must
  // be gone too.
  return added.length > 0 && removed.length > 0 && added.every(has) && !removed.every(has);
}

function hasChange({ path, added, removed }: ChangedLines, worktree: LineReader): boolean {
  const present = lineHashesIn(path, worktree);
  if (added.length > 0) return added.every((mark) => present.has(mark));
  return removed.length > 0 && worktree.linesOf(path).isWhole && !removed.some((mark) => present.has(mark));
}

function linesWithSign(sign: string, { lines }: FileChange): string[] {
  return lines
    .filter((line) => line.startsWith(sign) && /\w/.test(line) && !IS_ALTERED.test(line))
    .map((line) => line.slice(1));
}

function lineFinder(path: string, worktree: LineReader): (line: string) => boolean {
  const present = new Set(worktree.linesOf(path).lines.map(withoutFormatting));
  return (line) => present.has(withoutFormatting(line));
}

function lineHashesIn(path: string, worktree: LineReader): Set<string> {
  return new Set(worktree.linesOf(path).lines.map((line) => hashOfLine(path, `+${line}`)));
}
