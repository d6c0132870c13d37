import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { LIST_ROWS_DEFAULT } from "../../../../../fixes/limits.ts";
import { useRequest } from "../../data/hooks.ts";
import { Empty, View } from "../../parts/layout.tsx";
import { ErrorNotice, Loading, Warnings } from "../../parts/request-state.tsx";
import { caseItem, conversationItem, demotionItem, fixItem, promotionItem } from "./items.tsx";
import { Queue } from "./queue.tsx";

export function Review(): JSX.Element {
  const [decided, setDecided] = useState<string[]>([]);
  const [fixLimit, setFixLimit] = useState(LIST_ROWS_DEFAULT);
  const fixes = useRequest("review", { limit: fixLimit });
  const rules = useRequest("consolidate", {});
  const staged = useRequest("library/review", {});
  const cases = useRequest("case/list", { limit: 1 });
  const sources = [fixes, rules, staged, cases];
  const items = [
    ...(cases.value?.waiting.map(caseItem) ?? []),
    ...(rules.value?.promote.map(promotionItem) ?? []),
    ...(rules.value?.demote.map(demotionItem) ?? []),
    ...(staged.value?.pending.map(conversationItem) ?? []),
    ...(fixes.value?.fixes.map(fixItem) ?? []),
  ].filter(({ key }) => !decided.includes(key));
  const failed = sources.filter(({ error }) => error);
  // The queue appears only when every source has answered. Otherwise a late one could shift the items, and a
  // key press would decide on the wrong one.
  const isLoaded = sources.every(({ value, error }) => value ?? error);
  const hasMore = fixes.value?.more === true;

  const keys = (
    <>
      <kbd>j</kbd> <kbd>k</kbd> move, <kbd>a</kbd> accepts, <kbd>r</kbd> rejects
    </>
  );
  return (
    <View
      title="Review"
      note={keys}
      actions={
        hasMore && (
          <button type="button" onClick={() => setFixLimit(fixLimit + LIST_ROWS_DEFAULT)}>
            Load more fixes
          </button>
        )
      }
    >
      {failed
        .filter(({ error }, index) => failed.findIndex((one) => one.error?.code === error?.code) === index)
        .map(({ error }) => (
          <ErrorNotice
            key={error?.code}
            error={error}
            retry={() => {
              for (const source of failed) source.reload();
            }}
          />
        ))}
      <Warnings texts={[...new Set(sources.flatMap(({ value }) => value?.warnings ?? []))]} />
      {!isLoaded && <Loading />}
      {isLoaded && items.length > 0 && (
        <Queue items={items} onDecided={({ key }) => setDecided((keysSoFar) => [...keysSoFar, key])} />
      )}
      {isLoaded && items.length + failed.length === 0 && !hasMore && (
        <Empty title="Nothing waits for you.">
          Fixes that agents find, proposed rules, conversations from <code>waysign library stage</code> and
          finished investigations come here.
        </Empty>
      )}
    </View>
  );
}
