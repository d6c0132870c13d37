import { structuredPatch } from "diff";
import { CHANGE } from "../../limits.ts";
import type { FileChange } from "./file-change.ts";

const CONTEXT_LINES = 2;

/** Both texts must be redacted already, each as a whole. */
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
