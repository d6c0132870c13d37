import type { JSX } from "preact";
import { PAGE } from "../../../limits.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { View } from "../../parts/layout.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList, linksTo } from "../../parts/text.tsx";

export function Document({ id }: { id: string }): JSX.Element {
  const request = useRequest("library/show", { id, namespace: useQuery().query.namespace });
  return (
    <View title={request.value?.document.title ?? "Library"} note={<span class="id">{id}</span>}>
      <Loaded request={request}>
        {({
          document: { kind, source, namespace, visibility, category, tags, claim_level: level, sections },
        }) => (
          <article class="panel reading stack">
            <DetailList
              details={{
                Kind: kind,
                Source: source,
                Namespace: namespace,
                Visibility: visibility,
                Category: category,
                Tags: tags.join(", "),
                "Claim level": level,
                Cites: linksTo(citedIn(sections), (cited) => hrefOf.document(cited, namespace)),
              }}
            />
            <Paged of="sections" items={sections}>
              {(shown) =>
                shown.map(({ section, text }, index) => <Section key={index} title={section} text={text} />)
              }
            </Paged>
          </article>
        )}
      </Loaded>
    </View>
  );
}

function citedIn(sections: readonly { text: string }[]): string[] {
  const ids = sections.flatMap(({ text }) => text.match(/\bcard-[0-9a-f]{10}\b/g) ?? []);
  return [...new Set(ids)].slice(0, PAGE.rows);
}

export function Section({ title, text }: { title: string; text: string }): JSX.Element | null {
  if (!text.trim()) return null;
  return (
    <div class="stack tight">
      <h2>{title}</h2>
      <Markdown text={text} />
    </div>
  );
}
