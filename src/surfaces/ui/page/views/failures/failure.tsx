import type { JSX } from "preact";
import { plural } from "../../../../../core/text/text.ts";
import { withToken } from "../../../../../fixes/fix-view.ts";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Chart } from "../../parts/chart.tsx";
import { Empty, Panel, Table, View } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, DetailList, linksTo, Output } from "../../parts/text.tsx";
import { FixCard } from "./fix-card.tsx";
import { Forget } from "./forget.tsx";
import { RecordFix } from "./record-fix.tsx";

type FailureDetails = Result<"show">["failure"];

const FIXES_SHOWN = 5;

export function Failure({ id }: { id: string }): JSX.Element {
  const request = useRequest("show", { fingerprint: id });
  const loaded = request.value?.failure;
  return (
    <View
      title={loaded?.headline ?? "Failure"}
      note={<span class="id">{loaded?.fingerprint ?? id}</span>}
      actions={loaded && <Forget fingerprint={loaded.fingerprint} />}
    >
      <Loaded request={request}>
        {({ failure }) => <Details failure={failure} reload={request.reload} />}
      </Loaded>
    </View>
  );
}

function Details({ failure, reload }: { failure: FailureDetails; reload(): void }): JSX.Element {
  const { fingerprint, fixes, retries, recent } = failure;
  const details = {
    Seen: plural(failure.occurrences, "time"),
    First: <Age at={failure.first_seen} />,
    Last: <Age at={failure.last_seen} />,
    Category: failure.category,
    Tool: failure.tool,
    Code: failure.code,
    Flaky: failure.flaky && `passed ${retries.passed} of ${plural(retries.tried, "plain rerun")}`,
    Transient: failure.transient && "a retry may be enough",
    "Linked with": linksTo(failure.linked, hrefOf.failure),
    "Split into": linksTo(failure.split_into, hrefOf.failure),
  };
  return (
    <>
      <div class="pair">
        <div class="panel padded stack">
          <DetailList details={details} />
          <Output text={failure.excerpt} />
        </div>
        <OverTime fingerprint={fingerprint} />
      </div>
      <Panel
        title="Fixes"
        note="In the order in which agents are offered them"
        actions={<RecordFix fingerprint={fingerprint} onSaved={reload} />}
      >
        {fixes.length === 0 && (
          <Empty title="It has no fix yet.">
            Record one, or wait: when the command passes for an agent, what it did becomes a fix.
          </Empty>
        )}
        <Paged of="fixes" items={fixes} limit={FIXES_SHOWN}>
          {(shown) => shown.map((fix) => <FixCard key={fix.id} fix={fix} reload={reload} />)}
        </Paged>
      </Panel>
      {recent.length > 0 && (
        <Panel title="Latest occurrences">
          <Table
            columns={["When", "Agent", "Branch", "Machine", "Command"]}
            rows={recent.map(({ at, agent, token, branch, machine, command }) => [
              <Age key="at" at={at} />,
              withToken(agent, token),
              branch,
              machine,
              command && <code>{command}</code>,
            ])}
          />
        </Panel>
      )}
    </>
  );
}

function OverTime({ fingerprint }: { fingerprint: string }): JSX.Element {
  return (
    <Panel title="Occurrences over time">
      <Loaded request={useRequest("trend", { fingerprint })}>
        {({ days }) => (
          <Chart
            title="Occurrences a day"
            kind="bars"
            days={days.map(({ day }) => day)}
            series={[
              { name: "Occurrences", tone: "info", values: days.map(({ occurrences }) => occurrences) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
