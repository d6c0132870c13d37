// Adds up a transcript's edits into one net change for each file. A replay has no worktree that it could
// diff.

import { type FileChange, isChangedLine, stampOf } from "../../fixes/learning/changes/file-change.ts";
import { CHANGE } from "../../fixes/limits.ts";

export class EditLog {
  readonly #files = new Map<string, FileChange>();

  get files(): FileChange[] {
    return [...this.#files.values()];
  }

  add(edit: FileChange): void {
    const earlier = this.#files.get(edit.path);
    if (!earlier && this.#files.size > CHANGE.filesListed) return;
    const lines = earlier ? netLines(earlier.lines, edit.lines) : edit.lines;
    const isTooLarge =
      earlier?.isTooLarge || edit.isTooLarge || lines.filter(isChangedLine).length > CHANGE.lines;
    const isUndone = earlier && earlier.lines.length > 0 && lines.length === 0 && !isTooLarge;
    const stamp = lines.length > 0 ? stampOf(...lines.filter(isChangedLine)) : edit.stamp;
    if (isUndone) this.#files.delete(edit.path);
    else this.#files.set(edit.path, { ...edit, stamp, isTooLarge, lines: isTooLarge ? [] : lines });
  }
}

/**
 * A line that one edit adds and a later one removes, or the other way round, is not part of the net change.
 */
function netLines(earlier: readonly string[], later: readonly string[]): string[] {
  const net = earlier.filter(isChangedLine);
  for (const line of later.filter(isChangedLine)) {
    const at = net.indexOf((line.startsWith("+") ? "-" : "+") + line.slice(1));
    if (at < 0) net.push(line);
    else net.splice(at, 1);
  }
  return net;
}
