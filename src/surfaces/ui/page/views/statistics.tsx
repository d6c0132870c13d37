import type { JSX } from "preact";
import { percent, plural } from "../../../../core/text/text.ts";
import { formatDuration, SECOND } from "../../../../core/time/duration.ts";
import { FIX_KINDS } from "../../../../knowledge/model/change.ts";
import type { Result } from "../data/api.ts";
import { useQuery, useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { Chart } from "../parts/chart.tsx";
import { FailureBadges, FIX_KIND_WORDS } from "../parts/fix-badges.tsx";
import { Empty, Panel, selectedTab, Tabs, View } from "../parts/layout.tsx";
import { Loaded } from "../parts/request-state.tsx";

type Stats = Result<"stats">;

const SPANS = { "7": "7 days", "30": "30 days", "90": "90 days" };

export function Statistics(): JSX.Element {
  const span = selectedTab(SPANS, useQuery().query.days, "30");
  const [stats, trend] = [useRequest("stats", {}), useRequest("trend", { days: Number(span) })];
  return (
    <View title="Statistics" note="Of this project, on every machine">
      <Loaded request={stats}>
        {(totals) =>
          totals.failures === 0 ? (
            <Empty title="There is nothing to count yet.">
              Figures come as agents work. <code>waysign replay PATH --keep</code> starts you off from their
              past transcripts.
            </Empty>
          ) : (
            <>
              <Totals {...totals} />
              <Tabs label="Span of the charts" parameter="days" names={SPANS} current={span} />
              <Loaded request={trend}>
                {({ days }) => <Charts days={days} offenders={totals.top_repeats} />}
              </Loaded>
              <p class="note">Time saved is an estimate. {totals.time_saved.formula}</p>
            </>
          )
        }
      </Loaded>
    </View>
  );
}

type Counted = [count: number, what: string];

const someOf = (all: Counted[]): string[] =>
  all.filter(([count]) => count > 0).map((counted) => counted.join(" "));

function Totals(stats: Stats): JSX.Element {
  const { outcomes } = stats;
  const kinds = FIX_KINDS.map((kind): Counted => [stats.fixes_by_kind[kind], FIX_KIND_WORDS[kind].name]);
  const facts: Counted[] = [
    [stats.failures_with_fix, "with a fix"],
    [stats.preexisting, "pre-existing"],
    [stats.flaky, "flaky"],
  ];
  const withheld = stats.fixes_withheld > 0 ? `. Not offered: ${stats.fixes_withheld}` : "";
  const tiles = [
    ["Failures", stats.failures, [`hit ${plural(stats.occurrences, "time")}`, ...someOf(facts)].join(", ")],
    ["Fixes", stats.fixes, someOf(kinds).join(", ") + withheld],
    ["Hit rate", percent(stats.hit_rate), `of ${plural(stats.lookups, "lookup")}`],
    ["Times a fix worked", outcomes.success, `${outcomes.failure} failed, ${outcomes.unknown} unknown`],
    ["Time saved", formatDuration(stats.time_saved.seconds * SECOND), "an estimate"],
  ];
  return (
    <dl class="tiles">
      {tiles.map(([name, figure, remark]) => (
        <div key={name} class="panel padded">
          <dt class="note">{name}</dt>
          <dd>
            <strong>{figure}</strong> <span class="note">{remark}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Charts({
  days,
  offenders,
}: Pick<Result<"trend">, "days"> & { offenders: Stats["top_repeats"] }): JSX.Element {
  const dates = days.map(({ day }) => day);
  return (
    <div class="pair">
      <Panel title="Failures">
        <Chart
          title="Failures a day"
          kind="bars"
          days={dates}
          series={[
            { name: "With a known fix", tone: "good", values: days.map(({ hits }) => hits) },
            {
              name: "Others",
              tone: "plain",
              values: days.map(({ occurrences, hits }) => occurrences - hits),
            },
          ]}
        />
      </Panel>
      <Panel title="Hit rate" note="Of failures under hooks or run">
        <Chart
          title="Hit rate a day"
          kind="lines"
          days={dates}
          unit="%"
          top={100}
          series={[
            { name: "Had a fix", tone: "good", values: days.map(({ hit_rate: rate }) => rate && rate * 100) },
          ]}
        />
      </Panel>
      <Offenders offenders={offenders} />
      <Panel title="Latency" note="How long recall took">
        <Chart
          title="Latency a day"
          kind="lines"
          days={dates}
          unit=" ms"
          series={[
            { name: "Median", tone: "info", values: days.map((day) => day.recall_latency_ms.p50) },
            { name: "p95", tone: "warn", values: days.map((day) => day.recall_latency_ms.p95) },
          ]}
        />
      </Panel>
    </div>
  );
}

function Offenders({ offenders }: { offenders: Stats["top_repeats"] }): JSX.Element {
  return (
    <Panel title="Repeat offenders" note="Of all time">
      {offenders.length === 0 && (
        <Empty title="No failure has come back.">Those that do are ranked here.</Empty>
      )}
      <ol class="bare padded stack tight">
        {offenders.map(({ fingerprint, headline, occurrences, fixes, preexisting }) => (
          <li key={fingerprint} class="offender">
            <a class="clip quiet" href={hrefOf.failure(fingerprint)}>
              {headline}
            </a>
            <span class="note">
              <FailureBadges preexisting={preexisting} /> {occurrences} times{fixes === 0 && ", no fix"}
            </span>
            <span
              class={`bar ${fixes > 0 ? "good" : "warn"}`}
              style={{ width: percent(occurrences / (offenders[0]?.occurrences ?? 1)) }}
            />
          </li>
        ))}
      </ol>
    </Panel>
  );
}
