import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { View } from "../../parts/layout.tsx";
import { Markdown, NamedDocuments } from "../../parts/markdown.tsx";
import { Pager } from "../../parts/paging.tsx";
import { Loaded, Warnings } from "../../parts/request-state.tsx";
import { DetailList, TextWithCode } from "../../parts/text.tsx";

type ShownDocument = Result<"library/show">["document"];
type ShownSection = ShownDocument["sections"][number];

/** Most documents fit on one page. These bounds keep a book or a huge log from stalling the browser. */
const SECTIONS_PER_PAGE = 100;
const SECTION_CHARS_MAX = 200_000;

export function Document({ id }: { id: string }): JSX.Element {
  const request = useRequest("library/show", {
    id,
    namespace: useQuery().query.namespace,
    chars: SECTION_CHARS_MAX,
  });
  return (
    <View title={request.value?.document.title ?? "Library"} note={<span class="id">{id}</span>}>
      <Loaded request={request}>
        {({ document }) => (
          <article class="panel reading stack">
            <DetailList
              details={{
                Kind: document.kind,
                Source: document.source,
                Namespace: document.namespace,
                Visibility: document.visibility,
                Category: document.category,
                Tags: document.tags.join(", "),
                "Claim level": document.claim_level,
                "Without text": document.empty_sections.join(", "),
              }}
            />
            <NamedDocuments.Provider value={document.links}>
              <Sections sections={document.sections} />
            </NamedDocuments.Provider>
          </article>
        )}
      </Loaded>
    </View>
  );
}

/** Unless the address names a page, this opens at the one that has the section which the address names. */
function Sections({ sections }: { sections: readonly ShownSection[] }): JSX.Element {
  const { query, go } = useQuery();
  const target = query.section === undefined ? undefined : locate(sections, query.section);
  const pageOf = (index: number): number => Math.floor(Math.max(0, index) / SECTIONS_PER_PAGE);
  const asked = Number.parseInt(query.page ?? "", 10) - 1;
  const page = Math.min(asked >= 0 ? asked : pageOf(target?.index ?? 0), pageOf(sections.length - 1));
  const paging = {
    offset: page * SECTIONS_PER_PAGE,
    limit: SECTIONS_PER_PAGE,
    turnTo: (offset: number) => go({ page: pageOf(offset) + 1, section: undefined }),
  };
  return (
    <>
      {query.section && !target && <Warnings texts={[`It no longer has the section "${query.section}".`]} />}
      {sections.slice(paging.offset, paging.offset + paging.limit).map((section, row, shown) => (
        <Section
          key={paging.offset + row}
          section={section}
          opensGroup={section.under !== shown[row - 1]?.under}
          soughtAt={target?.index === paging.offset + row ? target.at : undefined}
        />
      ))}
      <Pager of="sections" paging={paging} extent={sections.length} />
    </>
  );
}

/** Finds the part that a search has named so, or else the section with this heading. */
function locate(sections: readonly ShownSection[], name: string): { index: number; at: number } | undefined {
  for (const [index, { parts }] of sections.entries()) {
    const part = parts.find((one) => one.name === name);
    if (part) return { index, at: part.at };
  }
  const index = sections.findIndex(({ heading }) => heading === name);
  return index < 0 ? undefined : { index, at: 0 };
}

interface SectionProps {
  section: ShownSection;
  /** It is the first of the subsections under one heading. */
  opensGroup: boolean;
  /** If the reader has come for this section, the offset in its text at which they want to begin. */
  soughtAt: number | undefined;
}

function Section({ section, opensGroup, soughtAt }: SectionProps): JSX.Element {
  const { heading, under, remark, continues, text } = section;
  const element = useRef<HTMLElement>(null);
  const isSought = soughtAt !== undefined;
  useEffect(() => {
    if (!isSought) return;
    element.current?.focus({ preventScroll: true });
    (element.current?.querySelector(".passage") ?? element.current)?.scrollIntoView();
  }, [soughtAt]);
  const Heading = under ? "h3" : "h2";
  return (
    <>
      {opensGroup && under && <h2>{under}</h2>}
      <section
        ref={element}
        class="stack tight"
        tabIndex={-1}
        aria-current={isSought ? "location" : undefined}
      >
        <Heading dir="auto">
          <TextWithCode text={heading} />
          {continues && <span class="note"> continued</span>}
          {remark && <span class="note"> {remark}</span>}
        </Heading>
        <Markdown text={text} passageAt={soughtAt || undefined} />
      </section>
    </>
  );
}
