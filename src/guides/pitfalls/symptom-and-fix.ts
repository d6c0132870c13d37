/** What starts an error's line, and is no symptom by itself. */
const LABEL = /^([\w.]*(error|exception|warning)|fatal|panic|npm err!?)( ?\[?[A-Z]*\d+\]?)?$/i;
const QUOTED_OR_COLON = /`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|:\s|：/g;

/** Parts "symptom: fix" at its last colon outside quotes, since errors have colons of their own. Several lines are a tool's output. */
export function symptomAndFix(text: string): { symptom: string; solution?: string } {
  if (text.trim().includes("\n")) return { symptom: text.trim() };
  const colon = [...text.matchAll(QUOTED_OR_COLON)].findLast(([mark]) => /^[:：]/.test(mark));
  const [symptom, solution] = [
    text.slice(0, colon?.index).trim(),
    text.slice((colon?.index ?? text.length) + 1).trim(),
  ];
  return symptom && solution && !LABEL.test(symptom) ? { symptom, solution } : { symptom: text.trim() };
}
