import type { JSX } from "preact";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, Panel, Table, View } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList, linksTo, TitledList } from "../../parts/text.tsx";
import { Graph } from "./graph.tsx";

export function Playbooks(): JSX.Element {
  return (
    <View title="Playbooks" note="Curated diagnosis. It guides an investigation, and is never its evidence">
      <Loaded request={useRequest("playbook/list", {})}>{(playbooks) => <Contents {...playbooks} />}</Loaded>
    </View>
  );
}

function Contents({ cards, components, families }: Result<"playbook/list">): JSX.Element {
  const named = useQuery().query.component;
  const current = components.find(({ id }) => id === named)?.id;
  if (cards.length + components.length === 0) {
    return (
      <Empty title="This worktree has no playbooks.">
        Begin with <code>waysign playbook add starter</code>.
      </Empty>
    );
  }
  const familyName = (id: string): string => families.find((family) => family.id === id)?.title ?? id;
  const rowOf = ({ id, title, family, components: involved }: (typeof cards)[number]) => [
    <a key={id} href={hrefOf.card(id)}>
      {title}
    </a>,
    familyName(family),
    linksTo(involved, hrefOf.component),
  ];
  return (
    <>
      {components.length > 0 && (
        <Panel
          title="Components"
          note="An arrow points to what a component depends on. Choose one to see its checks"
        >
          <Graph components={components} current={current} />
          {current && <Component id={current} />}
        </Panel>
      )}
      <Panel title="Cards" note={cards.length}>
        <Paged of="cards" items={cards}>
          {(shown) => <Table columns={["Card", "Family", "Components"]} rows={shown.map(rowOf)} />}
        </Paged>
      </Panel>
    </>
  );
}

function Component({ id }: { id: string }): JSX.Element {
  return (
    <section class="component padded stack" aria-label={id}>
      <h2>{id}</h2>
      <Loaded request={useRequest("playbook/components", { name: id })}>
        {(found) => (
          <>
            <DetailList
              details={{
                Layer: found.layer,
                Purpose: found.purpose,
                "When it fails": found.failure_effect,
                Owns: found.schemas.join(", "),
                "Depends on": linksTo(found.depends_on, hrefOf.component),
                "Needed by": linksTo(found.dependents, hrefOf.component),
                Cards: linksTo(found.cards, hrefOf.card),
              }}
            />
            <TitledList title="Checks" texts={found.checks} />
            <TitledList
              title="Past cases"
              texts={
                found.cases?.map(
                  ({ title, resolution, path }) =>
                    `${title}: ${resolution}${path === "single_claim" ? " (a single claim)" : ""}`,
                ) ?? []
              }
            />
          </>
        )}
      </Loaded>
    </section>
  );
}
