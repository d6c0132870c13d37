// Prints the results of `forget`, `retention`, `prune` and `audit` as text.
import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, table, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import type { RetentionDays } from "../../knowledge/model/retention.ts";
import { describeCounts } from "../../knowledge/operations/render-backup.ts";
import { figureTable } from "../render/stats.ts";
import type { forget } from "./forget.ts";
import type { prune } from "./retention.ts";

export function renderForgotten(result: ResultOf<typeof forget>): string {
  const { forgotten, selection, projects, examples, cases } = result;
  const andCases = cases > 0 ? `, and ${plural(cases, "case")}` : "";
  const what = `${selection}, in ${plural(projects, "project")}: ${describeCounts(result)}${andCases}`;
  if (forgotten) return wrap(`Forgot ${what}. Every other board erases its copy at its next sync.`);
  return sections(
    wrap(`This would forget ${what}.`),
    examples.length > 0 &&
      table(
        [{ title: "" }, { title: "", shrinks: true }],
        examples.map(({ fingerprint, headline }) => [fingerprint, headline]),
      ),
    "Nothing changed. It cannot be undone, so a person must add --yes.",
  );
}

export function renderRetention({ days }: { days: RetentionDays }): string {
  return figureTable([
    ["Samples", plural(days.samples, "day"), "each occurrence's own output and command"],
    ["Failures", plural(days.failures, "day"), "without a fix, since they were last seen"],
    ["Audit log", plural(days.audit, "day"), ""],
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
      ["Rows on this board", result.board_rows, ""],
    ]),
  );
}
