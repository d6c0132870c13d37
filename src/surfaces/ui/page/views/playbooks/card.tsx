import type { JSX } from "preact";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { View } from "../../parts/layout.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList, linksTo, TextWithCode, TitledList, versionsOf } from "../../parts/text.tsx";

type ShownCard = Result<"playbook/show">["card"];

export function Card({ id }: { id: string }): JSX.Element {
  const request = useRequest("playbook/show", { id });
  return (
    <View title={request.value?.card.title ?? "Playbook card"} note={<span class="id">{id}</span>}>
      <Loaded request={request}>{({ card }) => <Details card={card} />}</Loaded>
    </View>
  );
}

function Details({ card }: { card: ShownCard }): JSX.Element {
  const { runbook } = card;
  const details = {
    Family: card.family_title ?? card.family,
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
      {card.probes.map((probe) => (
        <Probe key={probe.id} {...probe} />
      ))}
      <TitledList title="It is wrong if" texts={card.disconfirmations} />
      <h2>The fix</h2>
      <TitledList title="Fixes" texts={card.fixes} />
      {runbook && (
        <TitledList title={`Runbook: ${runbook.title ?? runbook.id}`} texts={runbook.steps} ordered />
      )}
    </article>
  );
}

function Probe({
  id,
  kind,
  check,
  supports_if: pro,
  refutes_if: contra,
}: ShownCard["probes"][number]): JSX.Element {
  const shown = (text: string | null) => text && <TextWithCode text={text} />;
  return (
    <div class="stack tight">
      <h3>Probe: {id}</h3>
      <DetailList
        details={{ Reads: kind, Check: shown(check), "For, if": shown(pro), "Against, if": shown(contra) }}
      />
    </div>
  );
}
