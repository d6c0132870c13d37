// The list of reviewed cases, and the form in which one of them is reviewed again.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { Empty, selectedTab, Tabs } from "../../parts/layout.tsx";
import { MainList, useAddressedPaging } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, Badge } from "../../parts/text.tsx";
import { CASE_STATES, caseItem } from "./case-item.tsx";
import { Decide, useDecisions } from "./decide.tsx";

type CaseView = Result<"case/list">["cases"][number];

const FILTERS = { all: "All", ...CASE_STATES };
const TONES = { approved: "good", short: "warn", rejected: "bad" } as const;

export function Cases(): JSX.Element {
  const named = useQuery().query.case;
  return named ? <Case key={named} named={named} /> : <CaseList />;
}

function CaseList(): JSX.Element {
  const { query, hrefWith } = useQuery();
  const status = selectedTab(FILTERS, query.status, "all");
  const { limit, offset } = useAddressedPaging();
  const request = useRequest("case/list", { status: status === "all" ? undefined : status, limit, offset });

  function rowOf(one: CaseView, waiting: Result<"case/list">["waiting"]) {
    // If this board has newer evidence, the investigation is reviewed again, and not the stored copy of it.
    const task = waiting.find(({ id }) => id === one.id)?.task;
    const href = hrefWith({ case: task ?? one.id, page: query.page });
    return [
      <a key="title" class="quiet" href={href}>
        {one.title}
      </a>,
      one.card ?? "insufficient evidence",
      <Age key="age" at={one.at} />,
      <span key="state" class="row">
        <CaseState of={one} />
        {task && <Badge tone="info">new evidence</Badge>}
        {one.status === "short" && <a href={href}>Try again</a>}
      </span>,
    ];
  }
  return (
    <>
      <Tabs label="State" parameter="status" names={FILTERS} current={status} />
      <Loaded request={request}>
        {({ cases, waiting, more }) => (
          <MainList
            of="cases"
            extent={more}
            columns={["Case", "Verdict", "First reviewed", "State"]}
            rows={cases.map((one) => rowOf(one, waiting))}
          >
            <Empty title="No case is here.">
              A finished <code>waysign investigate</code> becomes a case when you review it.
            </Empty>
          </MainList>
        )}
      </Loaded>
    </>
  );
}

/** `named` is a case's id, or that of its investigation's task. */
function Case({ named }: { named: string }): JSX.Element {
  const { query, hrefWith } = useQuery();
  const [decided, setDecided] = useState(0);
  const request = useRequest("case/show", { case: named }, decided);
  const decisions = useDecisions(request.reload);
  return (
    <>
      <a href={hrefWith({ case: undefined, page: query.page })}>‹ All cases</a>
      <Loaded request={request}>
        {(found) => (
          <Decide
            key={decided}
            item={caseItem(found, named)}
            note={found.case && <CaseState of={found.case} />}
            decisions={decisions}
            onDecided={() => setDecided(decided + 1)}
          />
        )}
      </Loaded>
    </>
  );
}

function CaseState({ of: { status, path, is_prior: counts } }: { of: CaseView }): JSX.Element {
  const words = [
    CASE_STATES[status],
    path === "single_claim" && "single claim",
    status === "approved" && !counts && "in grace",
  ];
  return <Badge tone={TONES[status]}>{words.filter(Boolean).join(", ")}</Badge>;
}
