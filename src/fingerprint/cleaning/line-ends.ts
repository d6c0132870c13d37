import { ERROR_WORD } from "../collection/error-words.ts";

/** Signs of a progress line: a percentage at its edge or beside a bar, a bar, or a Braille spinner. */
const PROGRESS = /\d% ?(?:$|[|[(])|^\W{0,4}\d{1,3}%|\[[=#]{2}|[█░\u2800-\u28ff]/;

/**
 * Converts output that has CR line ends and no LF at all, dropping the progress lines that were drawn over.
 * Other output is returned as it is: there, a lone CR redraws its line, which `screenText` handles.
 */
export function withLineFeeds(text: string): string {
  if (!text.includes("\r") || text.trimEnd().includes("\n")) return text;
  const lines = text.trimEnd().split("\r");
  const isProgress = (line: string): boolean => PROGRESS.test(line) && line.search(ERROR_WORD) < 0;
  return lines.filter((line, index) => index === lines.length - 1 || !isProgress(line)).join("\n");
}
