import type { JSX } from "preact";
import { codeBlocks } from "../../../../../core/text/markdown-blocks.ts";
import { useRequest } from "../../data/hooks.ts";
import { View } from "../../parts/layout.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, DetailList, Output, versionsOf } from "../../parts/text.tsx";
import { Section } from "./document.tsx";

export function Pitfall({ id }: { id: string }): JSX.Element {
  const request = useRequest("pitfall/show", { id });
  return (
    <View title={request.value?.pitfall.title ?? "Pitfall"} note={<span class="id">{id}</span>}>
      <Loaded request={request}>
        {({ pitfall }) => (
          <article class="panel reading stack">
            <DetailList
              details={{
                Status: pitfall.status,
                Hits: pitfall.hits,
                "Last hit": pitfall.last_hit && <Age at={pitfall.last_hit} />,
                Affects: versionsOf(pitfall.affects_versions),
                "Fixed in": versionsOf(pitfall.fixed_in),
                File: pitfall.path,
              }}
            />
            <h2>Symptom</h2>
            {codeBlocks(pitfall.symptom).length > 0 ? (
              <Markdown text={pitfall.symptom} />
            ) : (
              <Output text={pitfall.symptom} />
            )}
            <Section title="Environment" text={pitfall.environment} />
            <Section title="Root cause" text={pitfall.root_cause} />
            <Section title="Solution" text={pitfall.solution} />
            <Section title="Dead ends" text={pitfall.dead_ends} />
            <Section title="Prevention" text={pitfall.prevention} />
          </article>
        )}
      </Loaded>
    </View>
  );
}
