import type { JSX } from "preact";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, selectedTab, Tabs, View } from "../../parts/layout.tsx";
import { MainList, useAddressedPaging } from "../../parts/paging.tsx";
import { Loaded, Warnings } from "../../parts/request-state.tsx";
import { Age, Badge, linksTo } from "../../parts/text.tsx";

const KINDS = { card: "Cards", topic: "Topics", pitfall: "Pitfalls" };
const DOCUMENT_COLUMNS = ["Title", "Source", "Namespace", "State"];
const PITFALL_COLUMNS = ["Pitfall", "Status", "Tier", "Hits", "Last hit"];
const HOW_TO_FILL = { card: "waysign library add docs/", topic: "waysign library absorb" };

export function Library(): JSX.Element {
  const kind = selectedTab(KINDS, useQuery().query.kind, "card");
  return (
    <View
      title="Library"
      note="Saved sources, the topics made of them, and pitfalls"
      actions={<Tabs label="Kind" parameter="kind" names={KINDS} current={kind} />}
    >
      {kind === "pitfall" ? <Pitfalls /> : <Documents kind={kind} />}
    </View>
  );
}

function Documents({ kind }: { kind: keyof typeof HOW_TO_FILL }): JSX.Element {
  const { query, hrefWith } = useQuery();
  const paging = useAddressedPaging();
  const request = useRequest("library/list", {
    kind,
    namespace: query.namespace,
    limit: paging.limit,
    offset: paging.offset,
  });
  return (
    <Loaded request={request}>
      {({ documents, total, other_namespaces: others, problems }) => (
        <>
          <Warnings texts={problems.map(({ path, message }) => `${path}: ${message}`)} />
          {others.length > 0 && (
            <p class="note">Other namespaces: {linksTo(others, (namespace) => hrefWith({ namespace }))}</p>
          )}
          <MainList
            of={`${kind}s`}
            extent={total}
            columns={DOCUMENT_COLUMNS}
            rows={documents.map(documentRow)}
          >
            <Empty title={`There are no ${kind}s here.`}>
              Make some with <code>{HOW_TO_FILL[kind]}</code>.
            </Empty>
          </MainList>
        </>
      )}
    </Loaded>
  );
}

function documentRow({
  id,
  title,
  source,
  namespace,
  visibility,
  missing,
  outdated,
}: Result<"library/list">["documents"][number]) {
  const state = (
    <span class="row">
      <Badge>{visibility}</Badge>
      {missing.length > 0 && <Badge>incomplete</Badge>}
      {outdated && <Badge tone="warn">source changed</Badge>}
    </span>
  );
  return [
    <a key={id} href={hrefOf.document(id, namespace)}>
      {title}
    </a>,
    <span key="source" class="note">
      {source}
    </span>,
    namespace,
    state,
  ];
}

function Pitfalls(): JSX.Element {
  const { limit, offset } = useAddressedPaging();
  return (
    <Loaded request={useRequest("pitfall/list", { limit, offset })}>
      {({ pitfalls, total }) => (
        <MainList of="pitfalls" extent={total} columns={PITFALL_COLUMNS} rows={pitfalls.map(pitfallRow)}>
          <Empty title="There are no pitfalls here.">
            Write one down with <code>waysign pitfall draft "symptom: fix"</code>.
          </Empty>
        </MainList>
      )}
    </Loaded>
  );
}

function pitfallRow({
  id,
  title,
  status,
  tier,
  hits,
  last_hit: lastHit,
}: Result<"pitfall/list">["pitfalls"][number]) {
  return [
    <a key={id} href={hrefOf.pitfall(id)}>
      {title}
    </a>,
    status,
    tier,
    hits,
    lastHit && <Age at={lastHit} />,
  ];
}
