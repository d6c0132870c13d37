// Loads everything that waits for a person, and hands it to the queue.
import type { JSX } from "preact";
import { LIST_ROWS_DEFAULT, LIST_ROWS_MAX } from "../../../../../fixes/limits.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { Empty } from "../../parts/layout.tsx";
import { ErrorNotice, Loading, Warnings } from "../../parts/request-state.tsx";
import { caseItem } from "./case-item.tsx";
import { conversationItem, demotionItem, fixItem, promotionItem } from "./items.tsx";
import { Queue } from "./queue.tsx";

export function Waiting(): JSX.Element {
  const { query, go } = useQuery();
  // The limit is in the address, so that Back finds an item that came with "Load more fixes".
  const fixLimit = Math.min(
    Math.max(Number.parseInt(query.fixes ?? "", 10) || 0, LIST_ROWS_DEFAULT),
    LIST_ROWS_MAX,
  );
  const fixes = useRequest("review", { limit: fixLimit });
  const rules = useRequest("consolidate", {});
  const staged = useRequest("library/review", {});
  const cases = useRequest("case/list", { limit: 1 });
  const sources = [fixes, rules, staged, cases];
  const items = [
    ...(cases.value?.waiting.map((one) => caseItem(one, one.task)) ?? []),
    ...(rules.value?.promote.map(promotionItem) ?? []),
    ...(rules.value?.demote.map(demotionItem) ?? []),
    ...(staged.value?.pending.map(conversationItem) ?? []),
    ...(fixes.value?.fixes.map(fixItem) ?? []),
  ];
  const failed = sources.filter(({ error }) => error);
  // The queue appears only when every source has answered. Otherwise it could not tell an item that is late
  // from one that is gone.
  const isLoaded = sources.every(({ value, error }) => value ?? error);
  const hasMore = fixes.value?.more === true;
  const reload = (some: typeof sources): void => {
    for (const source of some) source.reload();
  };

  return (
    <>
      {failed
        .filter(({ error }, index) => failed.findIndex((one) => one.error?.code === error?.code) === index)
        .map(({ error }) => (
          <ErrorNotice key={error?.code} error={error} retry={() => reload(failed)} />
        ))}
      <Warnings texts={[...new Set(sources.flatMap(({ value }) => value?.warnings ?? []))]} />
      {isLoaded ? (
        <Queue items={items} reload={() => reload(sources.filter(({ value }) => value))}>
          {failed.length === 0 && !hasMore && (
            <Empty title="Nothing waits for you.">
              Fixes that agents find, proposed rules, conversations from <code>waysign library stage</code>{" "}
              and finished investigations come here.
            </Empty>
          )}
        </Queue>
      ) : (
        <Loading />
      )}
      {hasMore && (
        <div class="row">
          <button type="button" onClick={() => go({ fixes: fixLimit + LIST_ROWS_DEFAULT })}>
            Load more fixes
          </button>
        </div>
      )}
    </>
  );
}
