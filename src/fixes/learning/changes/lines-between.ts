import { structuredPatch } from "diff";
import { CHANGE } from "../../limits.ts";
import type { FileChange } from "./file-change.ts";

const CONTEXT_LINES = 2;

/**
 * The hunks of a unified diff between two versions of a file. The caller must first redact each version as a
 * whole, since a hunk may show too little of a secret for it to be recognised.
 */
export function linesBetween(before: string, after: string): Pick<FileChange, "lines" | "isTooLarge"> {
  const [old, current] = [before, after].map((text) =>
    text.replaceAll("\r\n", "\n").replace(/(?<=[^\n])$/, "\n"),
  );
  const patch = structuredPatch("", "", old ?? "", current ?? "", "", "", {
    context: CONTEXT_LINES,
    maxEditLength: CHANGE.lines,
  });
  if (!patch) return { lines: [], isTooLarge: true };
  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return { lines };
}
