// Finds the uncommitted edits of a patch's author that caused the failure. Most failures come from an agent's
// own work in progress, so such a patch is offered only to agents that have the same edits.

import type { Failure } from "../../../fingerprint/types.ts";
import type { ChangedLines } from "../../../knowledge/model/change.ts";
import { type FileChange, hashOfLine, isChangedLine, significantLines } from "./file-change.ts";
import { IS_ALTERED } from "./patch-fits.ts";
import { hasNameFrom, isNamedBy } from "./relevant-files.ts";

const FILES_MAX = 5;
const LINES_PER_FILE_MAX = 20;
const QUOTED_LINE_CHARS_MIN = 8;

/**
 * Hashes of the lines that probably caused the failure, among those that were uncommitted when it happened.
 */
export function ownChangeOf(
  uncommitted: readonly FileChange[],
  patch: readonly FileChange[],
  failure: Failure,
): ChangedLines[] {
  return uncommitted
    .filter((file) =>
      isToBlame(
        file,
        patch.find(({ path }) => path === file.path),
        failure,
      ),
    )
    .slice(0, FILES_MAX)
    .map((file) => {
      const hashes = (sign: string): string[] =>
        significantLines(file)
          .filter((line) => line.startsWith(sign) && !IS_ALTERED.test(line))
          .slice(-LINES_PER_FILE_MAX)
          .map((line) => hashOfLine(file.path, `+${line.slice(1)}`));
      return { path: file.path, added: hashes("+"), removed: hashes("-") };
    });
}

function isToBlame(own: FileChange, patched: FileChange | undefined, failure: Failure): boolean {
  const isInvolved = patched !== undefined || isNamedBy(failure, own.path);
  // A file that the patch changes or the error names is blamed without a look at its lines if it is new, if
  // its lines were not read, or if the error is a compiler's or linter's, which names the faulty file itself.
  if (isInvolved && (own.isUntracked || own.lines.length === 0 || failure.category === "diagnostic"))
    return true;
  if (!own.isUntracked && hasNameFrom(failure, own)) return true;
  const isUndone = (line: string): boolean =>
    patched?.lines.includes((line.startsWith("+") ? "-" : "+") + line.slice(1)) ?? false;
  const isQuoted = (line: string): boolean =>
    line.length > QUOTED_LINE_CHARS_MIN && failure.excerpt.includes(line.slice(1).trim());
  const definesFailingTest = (line: string): boolean =>
    (failure.causes ?? []).some(
      ({ test }) => test && line.includes(test.split(/ [>›] |::|\//).at(-1) ?? test),
    );
  const changed = own.lines.filter((line) => isChangedLine(line) && /\w/.test(line));
  return changed.some(
    (line) => isUndone(line) || (isInvolved && (isQuoted(line) || definesFailingTest(line))),
  );
}
