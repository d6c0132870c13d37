// Prints the results of `forget`, `retention`, `prune` and `audit` as text.

import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, table, wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import { SHARED_TASKS } from "../../knowledge/limits.ts";
import type { RetentionDays } from "../../knowledge/model/retention.ts";
import { describeCounts } from "../../knowledge/operations/render-backup.ts";
import { figureTable } from "../render/stats.ts";
import type { forget } from "./forget.ts";
import { OPEN_TASKS_SHOWN_MAX } from "./limits.ts";
import type { prune } from "./retention.ts";

export function renderForgotten(result: ResultOf<typeof forget>): string {
  const { forgotten, examples, projects, digest, tasks } = result;
  const what = describeExtent(result);
  const isLocal = projects === 0 || tasks.one_in === "board";
  const reach = isLocal ? "" : " Every other board erases its copy at its next sync.";
  if (forgotten) return sections(wrap(`Forgot ${what}.${reach}`), describeTasks(result));
  return sections(
    wrap(`This would forget ${what}.`),
    examples.length > 0 &&
      table(
        [{ title: "" }, { title: "", shrinks: true }],
        examples.map(({ fingerprint, headline }) => [fingerprint, headline]),
      ),
    describeTasks(result),
    lines(
      "Nothing changed. It cannot be undone, so a person must add --yes.",
      digest !== "" && `With --seen ${digest} too, it is refused if more has come since.`,
    ),
  );
}

function describeExtent(result: ResultOf<typeof forget>): string {
  const { selection, projects, cases, pending, tasks } = result;
  if (tasks.one_in) return selection;
  if (projects === 0) return `what \`recall\` kept of ${selection} on this board`;
  const andCases = cases > 0 ? `, and ${plural(cases, "case")}` : "";
  const andPending = pending ? ", and what `recall` kept of it on this board" : "";
  return `${selection}, in ${plural(projects, "project")}: ${describeCounts(result)}${andCases}${andPending}`;
}

function describeTasks({ forgotten, tasks }: ResultOf<typeof forget>): string | false {
  const { open, messages, plans } = tasks;
  if (tasks.tasks + messages + plans === 0) return false;
  const erased = listed([
    `the text of ${plural(tasks.lines, "log line")} of ${plural(tasks.tasks, "task")}`,
    ...(messages > 0 ? [plural(messages, "post or message", "posts or messages")] : []),
    ...(plans > 0 ? [plural(plans, "plan")] : []),
  ]);
  const where = tasks.one_in === "board" ? "On this board, which alone has the task" : "In the team's list";
  const named = (isCancelled: boolean): string => {
    // Work in progress matters most, so it comes before the list is cut.
    const all = open
      .filter(({ cancelled }) => cancelled === isCancelled)
      .sort((a, b) => Number(!a.holder) - Number(!b.holder));
    const shown = all
      .slice(0, OPEN_TASKS_SHOWN_MAX)
      .map(({ id, holder }) => (holder ? `${id} (held by ${holder})` : id));
    return all.length === 0
      ? ""
      : listed(all.length > shown.length ? [...shown, `${all.length - shown.length} more`] : shown);
  };
  const [cancelled, kept] = [named(true), named(false)];
  return lines(
    wrap(
      `${where}, this ${forgotten ? "erased" : "would erase"} ${erased}. A title or a description goes with the line that wrote it.`,
    ),
    cancelled !== "" &&
      wrap(`${forgotten ? "Cancelled" : "It would cancel"} ${cancelled}. A holder is told to stop.`),
    kept !== "" &&
      wrap(
        `Still open, with the same holder, but without a title, description or issue: ${kept}. \`waysign task edit\` gives a new one.`,
      ),
    tasks.tasks > 0 &&
      wrap(
        "Task files and plans' files are not reached, nor is git's history. Remove the text there yourself.",
      ),
  );
}

export function renderRetention({ days }: { days: RetentionDays }): string {
  return figureTable([
    ["Samples", plural(days.samples, "day"), "each occurrence's own output and command"],
    ["Failures", plural(days.failures, "day"), "without a fix, since they were last seen"],
    ["Audit log", plural(days.audit, "day"), ""],
    [
      "Shared tasks",
      days.tasks ? plural(days.tasks, "day") : "none",
      "their texts, since they were finished",
    ],
  ]);
}

export function renderPruned(result: ResultOf<typeof prune>): string {
  const olderThan = (days: number): string => `older than ${plural(days, "day")}`;
  return lines(
    result.dry_run ? "This would go:" : "Pruned:",
    figureTable([
      ["Samples", result.samples, olderThan(result.days.samples)],
      ["Events' payloads", result.payloads, olderThan(result.days.samples)],
      ["Failures", result.failures, `without a fix, and ${olderThan(result.days.failures)}`],
      ["Fixes", result.fixes, "observed, and expired unused"],
      ["Audit entries", result.audit, olderThan(result.days.audit)],
      [
        "Shared tasks' texts",
        result.tasks,
        result.days.tasks ? `finished, and ${olderThan(result.days.tasks)}` : "",
      ],
      ["Posts and mail", result.messages, olderThan(SHARED_TASKS.keptDays)],
      ["Boards' rosters", result.rosters, olderThan(SHARED_TASKS.keptDays)],
      ["Rows on this board", result.board_rows, ""],
    ]),
  );
}
