import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { LIST_ROWS_DEFAULT } from "../../../../../fixes/limits.ts";
import { useAnswer } from "../../data/hooks.ts";
import { Problem, Waiting, Warnings } from "../../parts/answer.tsx";
import { Empty, View } from "../../parts/frame.tsx";
import { caseItem, conversationItem, demotionItem, fixItem, promotionItem } from "./items.tsx";
import { Queue } from "./queue.tsx";

export function Review(): JSX.Element {
  const [settled, setSettled] = useState<string[]>([]);
  const [fixLimit, setFixLimit] = useState(LIST_ROWS_DEFAULT);
  const fixes = useAnswer("review", { limit: fixLimit });
  const rules = useAnswer("consolidate", {});
  const staged = useAnswer("library/review", {});
  const cases = useAnswer("case/list", { limit: 1 });
  const sources = [fixes, rules, staged, cases];
  const items = [
    ...(cases.value?.waiting.map(caseItem) ?? []),
    ...(rules.value?.promote.map(promotionItem) ?? []),
    ...(rules.value?.demote.map(demotionItem) ?? []),
    ...(staged.value?.pending.map(conversationItem) ?? []),
    ...(fixes.value?.fixes.map(fixItem) ?? []),
  ].filter(({ key }) => !settled.includes(key));
  const failed = sources.filter(({ error }) => error);
  // Only once all have come, or a key could decide on an item that has just moved into another's place.
  const isWhole = sources.every(({ value, error }) => value ?? error);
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
          <Problem
            key={error?.code}
            error={error}
            retry={() => {
              for (const source of failed) source.reload();
            }}
          />
        ))}
      <Warnings texts={[...new Set(sources.flatMap(({ value }) => value?.warnings ?? []))]} />
      {!isWhole && <Waiting />}
      {isWhole && items.length > 0 && (
        <Queue items={items} onSettled={({ key }) => setSettled((keysSoFar) => [...keysSoFar, key])} />
      )}
      {isWhole && items.length + failed.length === 0 && !hasMore && (
        <Empty title="Nothing waits for you.">
          Fixes that agents find, proposed rules, conversations from <code>waysign library stage</code> and
          finished investigations come here.
        </Empty>
      )}
    </View>
  );
}
