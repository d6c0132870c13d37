// Makes a plan's text fit for the board. It is redacted before it is cut, so that no cut hides a secret from
// the redactor, and before it is compared, since the board has only the redacted text.
import { DEFAULT_FIELDS } from "../../../../coord/tasks/fields.ts";
import { groupedBy } from "../../../core/groups.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine, plural } from "../../../core/text/text.ts";
import { DESCRIPTION_CHARS_MAX, ISSUE_CHARS_MAX, TITLE_CHARS_MAX } from "../limits.ts";
import type { Plan, PlanTask, Skipped } from "./plan.ts";

const CUT_NOTE = "\n\nThe rest is in the plan.";

export function cleanPlan(plan: Plan, redact: Redact): Plan {
  const line = (text: string, charsMax = TITLE_CHARS_MAX): string => clip(oneLine(redact(text)), charsMax);
  const skipped = [...plan.skipped, ...unknownStatuses(plan.tasks, line)];
  for (const phase of new Set(plan.tasks.flatMap((task) => task.phase ?? [])))
    phase.title = line(phase.title);

  const tasks = plan.tasks.map((task): PlanTask => {
    const wholeTitle = oneLine(redact(task.title)) || task.id || DEFAULT_FIELDS.title;
    const title = clip(wholeTitle, TITLE_CHARS_MAX);
    let description = task.description && redact(task.description).trim();
    if (title !== wholeTitle) description = `${wholeTitle}\n\n${description ?? ""}`.trim();
    if (description && description.length > DESCRIPTION_CHARS_MAX) {
      description = clip(description, DESCRIPTION_CHARS_MAX - CUT_NOTE.length) + CUT_NOTE;
      const why = `a description has at most ${DESCRIPTION_CHARS_MAX} characters`;
      skipped.push({ what: `The end of the description of ${task.id ?? title}`, why });
    }
    const fullTitle = task.fullTitle === task.title ? undefined : task.fullTitle && line(task.fullTitle);
    return { ...task, title, fullTitle, description, issue: task.issue && line(task.issue, ISSUE_CHARS_MAX) };
  });
  return { format: plan.format, title: plan.title && line(plan.title), tasks, skipped };
}

function unknownStatuses(tasks: readonly PlanTask[], line: (text: string) => string): Skipped[] {
  return [...groupedBy(tasks, (task) => task.unknownStatus)].map(([status, { length }]) => ({
    what: `The status "${line(status)}" of ${plural(length, "task")}`,
    why: "waysign does not know what it means",
  }));
}
