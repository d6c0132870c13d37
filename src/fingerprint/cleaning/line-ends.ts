import { ERROR_MARK } from "../collection/error-words.ts";

/** A percentage at the edge of a line or beside a bar, a bar, or a spinner. */
const PROGRESS = /\d% ?(?:$|[|[(])|^\W{0,4}\d{1,3}%|\[[=#]{2}|[█░\u2800-\u28ff]/;

/**
 * Among lines that end in LF, a lone CR redraws a line. In text without any LF it ends one, and only
 * what shows progress is taken to be drawn over.
 */
export function withLineFeeds(text: string): string {
  if (!text.includes("\r") || text.trimEnd().includes("\n")) return text;
  const lines = text.trimEnd().split("\r");
  const isProgress = (line: string): boolean => PROGRESS.test(line) && line.search(ERROR_MARK) < 0;
  return lines.filter((line, index) => index === lines.length - 1 || !isProgress(line)).join("\n");
}
