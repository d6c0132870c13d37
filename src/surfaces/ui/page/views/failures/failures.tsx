import type { JSX } from "preact";
import { plural } from "../../../../../core/text/text.ts";
import type { FailureRow } from "../../../../../fixes/operations/show-and-list.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, selectedTab, Tabs, View } from "../../parts/layout.tsx";
import { MainList, useAddressedPaging } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, Badge } from "../../parts/text.tsx";
import { RecordFix } from "./record-fix.tsx";

const KINDS = { failure: "Hit by agents", pending: "Asked about" };

export function Failures(): JSX.Element {
  const kind = selectedTab(KINDS, useQuery().query.kind, "failure");
  const paging = useAddressedPaging();
  const request = useRequest("list", { kind, limit: paging.limit, offset: paging.offset });

  /**
   * A pending failure was only asked about and is not in the knowledge base, so it has no view to link to.
   */
  function rowOf({
    fingerprint,
    headline,
    tool,
    occurrences,
    fix_count: fixes,
    last_seen: seen,
  }: FailureRow) {
    const age = <Age at={seen} />;
    if (kind === "pending")
      return [
        headline,
        tool,
        age,
        <RecordFix key={fingerprint} fingerprint={fingerprint} onSaved={request.reload} />,
      ];
    const fixed =
      fixes > 0 ? <Badge tone="good">{plural(fixes, "fix", "fixes")}</Badge> : <Badge>no fix</Badge>;
    return [
      <a key={fingerprint} class="quiet" href={hrefOf.failure(fingerprint)}>
        {headline}
      </a>,
      tool,
      age,
      fixed,
      occurrences,
    ];
  }
  const columns = ["Failure", "Tool", "Last seen", "Fixes", ...(kind === "failure" ? ["Times"] : [])];

  return (
    <View
      title="Failures"
      note="The latest first"
      actions={<Tabs label="Kind" parameter="kind" names={KINDS} current={kind} />}
    >
      <Loaded request={request}>
        {({ failures, more }) => (
          <MainList of="failures" extent={more} columns={columns} rows={failures.map(rowOf)}>
            <Empty title="No failure is here.">
              Hooks record them as agents work. To try it, run <code>waysign run -- COMMAND</code>, or paste
              an error into <a href="/matcher">the matcher</a>.
            </Empty>
          </MainList>
        )}
      </Loaded>
    </View>
  );
}
