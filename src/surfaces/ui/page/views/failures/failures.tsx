import type { JSX } from "preact";
import type { Input } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { FailureBadges, FixBadges } from "../../parts/fix-badges.tsx";
import { Empty, selectedTab, Tabs, View } from "../../parts/layout.tsx";
import { MainList, useAddressedPaging } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age } from "../../parts/text.tsx";
import { Found, NoneFound, SearchBox } from "./filter.tsx";
import { Pending } from "./pending.tsx";

const KINDS = { failure: "Hit by agents", pending: "Asked about" };

const FILTERS: Record<"all" | NonNullable<Input<"list">["only"]>, string> = {
  all: "All",
  unfixed: "No fix",
  fixed: "With a fix",
  flagged: "Needs approval",
  preexisting: "Pre-existing",
  flaky: "Flaky",
};

const ORDERS: Record<NonNullable<Input<"list">["sort"]>, string> = {
  latest: "Latest",
  repeats: "Most repeated",
};

export function Failures(): JSX.Element {
  const { query } = useQuery();
  const kind = selectedTab(KINDS, query.kind, "failure");
  const search = query.q?.trim() || undefined;
  return (
    <View
      title="Failures"
      note={
        kind === "pending"
          ? "Looked up on this board, and still without a fix"
          : "Of this project, on every machine"
      }
      actions={<Tabs label="Kind" parameter="kind" names={KINDS} current={kind} />}
    >
      <SearchBox words={search} />
      {kind === "pending" ? <Pending search={search} /> : <Recorded search={search} />}
    </View>
  );
}

function Recorded({ search }: { search: string | undefined }): JSX.Element {
  const { query } = useQuery();
  const filter = selectedTab(FILTERS, query.only, "all");
  const sort = selectedTab(ORDERS, query.sort, "latest");
  const only = filter === "all" ? undefined : filter;
  const { limit, offset } = useAddressedPaging();
  const request = useRequest("list", { search, only, sort, limit, offset });
  return (
    <>
      <div class="row apart">
        <Tabs label="Filter" parameter="only" names={FILTERS} current={filter} />
        <div class="row">
          <Found total={request.value?.total} />
          <Tabs label="Order" parameter="sort" names={ORDERS} current={sort} />
        </div>
      </div>
      <Loaded request={request}>
        {({ failures, total, more }) => (
          <MainList
            of="failures"
            extent={total ?? more}
            columns={["Failure", "Tool", "Last seen", "Fixes", "Times"]}
            rows={failures.map((failure) => [
              <span key="failure" class="row">
                <a class="quiet" href={hrefOf.failure(failure.fingerprint)}>
                  {failure.headline}
                </a>
                <FailureBadges {...failure} />
              </span>,
              failure.tool,
              <Age key="seen" at={failure.last_seen} />,
              <FixBadges key="fixes" counts={failure.fix_counts} />,
              failure.occurrences,
            ])}
          >
            {(search ?? only) ? (
              <NoneFound />
            ) : (
              <Empty title="No failure is here.">
                Hooks record them as agents work. To try it, run <code>waysign run -- COMMAND</code>, or paste
                an error into <a href="/matcher">the matcher</a>.
              </Empty>
            )}
          </MainList>
        )}
      </Loaded>
    </>
  );
}
