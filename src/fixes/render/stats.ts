import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, sections, table, wrap } from "../../core/terminal/layout.ts";
import { percent, plural } from "../../core/text/text.ts";
import { formatAge, formatDuration } from "../../core/time/duration.ts";
import { FIX_KINDS } from "../../knowledge/model/change.ts";
import { SKIPS_KEPT_MS } from "../limits.ts";
import type { stats } from "../operations/stats.ts";
import type { trend } from "../operations/trend.ts";

const ms = (value: number | null): string => (value === null ? "-" : `${Math.round(value)} ms`);

type FigureRow = [name: string, figure: string | number, remark: string];

/** A table whose rows are a name, a right-aligned figure and a dimmed remark. */
export function figureTable(rows: readonly FigureRow[]): string {
  const columns = [{ title: "" }, { title: "", align: "right" as const }, { title: "", shrinks: true }];
  return table(
    columns,
    rows.map(([name, figure, remark]) => [name, String(figure), { text: remark, colour: "dim" }]),
  );
}

export function renderStats(result: ResultOf<typeof stats>): string {
  const {
    fixes_by_kind: kinds,
    outcomes,
    recall_latency_ms: latency,
    time_saved: saved,
    top_repeats: worst,
  } = result;
  const columns = [
    { title: "MOST REPEATED" },
    ...["SEEN", "FIXES"].map((title) => ({ title, align: "right" as const })),
    { title: "", shrinks: true },
  ];
  const withheld: FigureRow = ["Not offered", result.fixes_withheld, "rejected, failing, flagged or expired"];
  return sections(
    figureTable([
      [
        "Failures",
        result.failures,
        `${result.failures_with_fix} with a fix, ${result.flaky} flaky, ${result.preexisting} pre-existing`,
      ],
      ["Occurrences", result.occurrences, plural(result.repeats, "repeat")],
      ["Hit rate", percent(result.hit_rate), `of ${plural(result.lookups, "failure")} under hooks or run`],
      ["Fixes", result.fixes, FIX_KINDS.map((kind) => `${kinds[kind]} ${kind}`).join(", ")],
      ...(result.fixes_withheld > 0 ? [withheld] : []),
      ["Worked", outcomes.success, `failed ${outcomes.failure}, unknown ${outcomes.unknown}`],
      ["Recall", ms(latency.p50), `at the median; p95 ${ms(latency.p95)}, p99 ${ms(latency.p99)}`],
    ]),
    renderSkips(result.skipped_lessons),
    result.unfixed && renderUnfixed(result.unfixed),
    !result.unfixed &&
      worst.length > 0 &&
      table(
        columns,
        worst.map((one) => [one.fingerprint, String(one.occurrences), String(one.fixes), one.headline]),
      ),
    lines(
      `Time saved, as an estimate: ${formatDuration(saved.seconds * 1000)}`,
      paint("dim", wrap(saved.formula)),
    ),
  );
}

function renderSkips(skips: ResultOf<typeof stats>["skipped_lessons"] = []): string | undefined {
  if (skips.length === 0) return undefined;
  return lines(
    `Nothing could be learned here, in the last ${formatDuration(SKIPS_KEPT_MS)}:`,
    ...skips.map(({ count, why }) => wrap(`${plural(count, "time")}, since ${why}.`)),
  );
}

function renderUnfixed(unfixed: NonNullable<ResultOf<typeof stats>["unfixed"]>): string {
  if (unfixed.length === 0) return "No failure is without a fix.";
  const columns = [
    { title: "NO FIX YET" },
    ...["SEEN", "MACHINES", "LAST"].map((title) => ({ title, align: "right" as const })),
    { title: "", shrinks: true },
  ];
  return table(
    columns,
    unfixed.map((one) => [
      one.fingerprint,
      String(one.occurrences),
      String(one.machines),
      formatAge(one.last_seen),
      one.headline,
    ]),
  );
}

export function renderTrend({ days }: ResultOf<typeof trend>): string {
  const eventful = days.filter(({ occurrences }) => occurrences > 0);
  if (eventful.length === 0) return `No failure in ${plural(days.length, "day")}.`;
  const counts = ["FAILURES", "HIT RATE", "P50", "P95"].map((title) => ({ title, align: "right" as const }));
  return table(
    [{ title: "DAY" }, ...counts],
    eventful.map(({ day, occurrences, hit_rate: rate, recall_latency_ms: { p50, p95 } }) => [
      day,
      String(occurrences),
      percent(rate),
      ms(p50),
      ms(p95),
    ]),
  );
}
