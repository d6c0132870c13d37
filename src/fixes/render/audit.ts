import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, wrap } from "../../core/terminal/layout.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { audit } from "../operations/audit.ts";

const AGE_COLUMNS = 9;

export function renderAudit({ entries, more }: ResultOf<typeof audit>): string {
  if (entries.length === 0) return "The audit log has no entry here.";
  const hasSeveral = new Set(entries.flatMap(({ project }) => project ?? [])).size > 1;
  const described = entries.map(({ at, agent, machine, token, action, subject, project }) => {
    const who = [agent, machine && `on ${machine}`, token && `with token ${token}`].filter(Boolean).join(" ");
    const where = hasSeveral && project ? `, in ${project}` : "";
    const sentence = wrap(`${who} ${action.replace("_", " ")} ${subject}${where}`, " ".repeat(AGE_COLUMNS));
    return formatAge(at).padEnd(AGE_COLUMNS) + sentence.trimStart();
  });
  return lines(...described, more && "There are more: use --limit.");
}
