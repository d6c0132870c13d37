import type { JSX } from "preact";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, View } from "../../parts/layout.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList, linksTo, TitledList, versionsOf } from "../../parts/text.tsx";

type Playbooks = Result<"playbook/list">;

export function Card({ id }: { id: string }): JSX.Element {
  const request = useRequest("playbook/list", {});
  const card = request.value?.cards.find((one) => one.id === id);
  return (
    <View title={card?.title ?? "Playbook card"} note={<span class="id">{id}</span>}>
      <Loaded request={request}>
        {(playbooks) =>
          card ? (
            <Details card={card} playbooks={playbooks} />
          ) : (
            <Empty title="No playbook here has this card.">
              See <a href="/playbooks">the cards</a>.
            </Empty>
          )
        }
      </Loaded>
    </View>
  );
}

function Details({
  card,
  playbooks,
}: {
  card: Playbooks["cards"][number];
  playbooks: Playbooks;
}): JSX.Element {
  const runbook = playbooks.runbooks.find(({ id }) => id === card.runbook);
  const probes = playbooks.probes.filter(({ id }) => card.probes.includes(id));
  const details = {
    Family: card.family,
    Components: linksTo(card.components, hrefOf.component),
    Affects: versionsOf(card.affects_versions),
    "Fixed in": versionsOf(card.fixed_in),
    Package: card.package,
    Source: card.source,
  };
  const signals = [
    ...card.codes.map(({ name, value }) => `${name} ${value}`),
    ...card.alerts,
    ...card.phrases,
  ];
  return (
    <article class="panel reading stack">
      <DetailList details={details} />
      <h2>The symptom</h2>
      <TitledList title="Any of these" texts={signals} />
      <TitledList title="Unless" texts={card.unless} />
      <h2>The diagnosis</h2>
      <TitledList title="Checks" texts={card.checks} />
      <TitledList title="Probes" texts={probes.map(({ id, check }) => `${id}: ${check}`)} />
      <TitledList title="It is wrong if" texts={card.disconfirmations} />
      <h2>The fix</h2>
      <TitledList title="Fixes" texts={card.fixes} />
      {runbook && (
        <TitledList title={`Runbook: ${runbook.title ?? runbook.id}`} texts={runbook.steps} ordered />
      )}
    </article>
  );
}
