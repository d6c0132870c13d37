/**
 * A prefix such as `TypeError` or `fatal`. The colon after it belongs to the error, and starts no solution.
 */
const ERROR_PREFIX = /^([\w.]*(error|exception|warning)|fatal|panic|npm err!?)( ?\[?[A-Z]*\d+\]?)?$/i;
const QUOTED_OR_COLON = /`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|:\s|：/g;

/**
 * Splits the "symptom: fix" argument of `pitfall draft`. It splits at the last colon outside quotes, because
 * error messages contain colons too. Text of several lines is taken as a tool's output, and is not split.
 */
export function splitSymptomAndFix(text: string): { symptom: string; solution?: string } {
  if (text.trim().includes("\n")) return { symptom: text.trim() };
  const colon = [...text.matchAll(QUOTED_OR_COLON)].findLast(([mark]) => /^[:：]/.test(mark));
  const [symptom, solution] = [
    text.slice(0, colon?.index).trim(),
    text.slice((colon?.index ?? text.length) + 1).trim(),
  ];
  return symptom && solution && !ERROR_PREFIX.test(symptom)
    ? { symptom, solution }
    : { symptom: text.trim() };
}
