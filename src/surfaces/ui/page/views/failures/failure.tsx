import type { JSX } from "preact";
import { plural } from "../../../../../core/text/text.ts";
import { withToken } from "../../../../../fixes/fix-view.ts";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Chart } from "../../parts/chart.tsx";
import { Panel, Table, View } from "../../parts/layout.tsx";
import { Loaded, Warnings } from "../../parts/request-state.tsx";

import { Age, DetailList, linksTo, Output } from "../../parts/text.tsx";
import { Fixes } from "./fixes.tsx";
import { Forget } from "./forget.tsx";

export function Failure({ id }: { id: string }): JSX.Element {
  const request = useRequest("show", { fingerprint: id });
  const loaded = request.value?.failure;
  return (
    <View
      title={loaded?.headline ?? "Failure"}
      note={<span class="id">{loaded?.fingerprint ?? id}</span>}
      actions={loaded && <Forget key={id} fingerprint={loaded.fingerprint} />}
    >
      <Loaded key={id} request={request}>
        {(shown) => <Details shown={shown} reload={request.reload} />}
      </Loaded>
    </View>
  );
}

function Details({ shown, reload }: { shown: Result<"show">; reload(): void }): JSX.Element {
  const { failure } = shown;
  const { fingerprint, retries, recent } = failure;
  const details = {
    Seen: plural(failure.occurrences, "time"),
    First: <Age at={failure.first_seen} />,
    Last: <Age at={failure.last_seen} />,
    Category: failure.category,
    Tool: failure.tool,
    Code: failure.code,
    "Pre-existing": failure.preexisting && "it fails without any agent's change",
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
        {failure.board_only ? (
          <Warnings texts={["Only this board knows this failure, since your token only reads."]} />
        ) : (
          <OverTime fingerprint={fingerprint} />
        )}
      </div>
      <Fixes shown={shown} reload={reload} />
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
