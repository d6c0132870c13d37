import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, quotation, wrap } from "../../core/terminal/layout.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { audit } from "../operations/audit.ts";

/** As wide as the column of ages. */
const INDENT = " ".repeat(9);
const TITLE_CHARS_MAX = 130;

export function renderAudit({ entries, more }: ResultOf<typeof audit>): string {
  if (entries.length === 0) return "The audit log has no entry here.";
  const hasSeveral = new Set(entries.flatMap(({ project }) => project ?? [])).size > 1;
  const described = entries.map(({ at, agent, machine, token, action, subject, links = [], ...entry }) => {
    const who = [agent, machine && `on ${machine}`, token && `with token ${token}`].filter(Boolean).join(" ");
    const where = hasSeveral && entry.project ? `, in ${entry.project_title ?? entry.project}` : "";
    const sentence = wrap(`${who} ${action.replace("_", " ")} ${subject}${where}`, INDENT);
    const titles = links.map(({ title }) => quotation(clip(oneLine(title), TITLE_CHARS_MAX), INDENT));
    return lines(formatAge(at).padEnd(INDENT.length) + sentence.trimStart(), ...titles);
  });
  return lines(...described, more && "There are more: use --limit.");
}
