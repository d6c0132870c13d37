import type { JSX } from "preact";
import { codeBlocks } from "../../../../../core/text/markdown-blocks.ts";
import type { PitfallFileSection } from "../../../../../guides/pitfalls/file/sections.ts";
import { useRequest } from "../../data/hooks.ts";
import { View } from "../../parts/layout.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, DetailList, Output, TextWithCode, versionsOf } from "../../parts/text.tsx";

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
                Verified: pitfall.verified_at && <Age at={pitfall.verified_at} />,
                Affects: versionsOf(pitfall.affects_versions),
                "Fixed in": versionsOf(pitfall.fixed_in),
                File: pitfall.path,
              }}
            />
            {pitfall.sections.map((section, index) => (
              <Section key={index} {...section} />
            ))}
          </article>
        )}
      </Loaded>
    </View>
  );
}

function Section({ heading, part, text }: PitfallFileSection): JSX.Element {
  // A symptom without a code block is usually a tool's output, which Markdown would garble.
  const Body = part === "symptom" && codeBlocks(text).length === 0 ? Output : Markdown;
  return (
    <section class="stack tight">
      {heading && (
        <h2>
          <TextWithCode text={heading} />
        </h2>
      )}
      {text ? <Body text={text} /> : <p class="note">Nothing is written here yet.</p>}
    </section>
  );
}
