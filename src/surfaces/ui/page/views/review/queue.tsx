// The list of waiting items, beside the current one. The address names that item, and not its place in the
// list, so that Back, a reload or a change to the list never puts another item under the keys.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import type { ApiError } from "../../data/api.ts";
import { useQuery } from "../../data/hooks.ts";
import { Pager } from "../../parts/paging.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Badge } from "../../parts/text.tsx";
import { Decide, type ReviewItem, useDecisions } from "./decide.tsx";
import { UnusedDraft } from "./drafts.tsx";
import { useKeys } from "./keys.ts";

const SHOWN = 10;

interface QueueProps {
  items: ReviewItem[];
  reload(): void;
  /** What to show when no item is left. */
  children: ComponentChildren;
}

export function Queue({ items: loaded, reload, children }: QueueProps): JSX.Element {
  // The digest of each item that was decided here, by its key. If the item comes back changed, it is shown again.
  const [decided, setDecided] = useState<ReadonlyMap<string, string>>(new Map());
  const items = loaded.filter(({ key, digest }) => decided.get(key) !== digest);
  const { item, goneKey, position, choose } = useCurrentItem(items, decided);
  const decisions = useDecisions(reload);
  const offset = position - (position % SHOWN);
  function moveTo(wanted: number): void {
    decisions.dismissError();
    choose(wanted);
  }
  // Where an item has gone, the next one has moved up into its place.
  useKeys({ j: () => moveTo(item ? position + 1 : position), k: () => moveTo(position - 1) });

  const gone = goneKey && <Gone itemKey={goneKey} error={decisions.error} canMove={items.length > 0} />;
  if (items.length === 0)
    return (
      <>
        {gone}
        {children}
      </>
    );
  return (
    <div class="queue">
      <div class="panel">
        <ol class="bare" aria-label="Waiting for you">
          {items.slice(offset, offset + SHOWN).map((one, index) => (
            <li key={one.key}>
              <button type="button" aria-current={one === item} onClick={() => moveTo(offset + index)}>
                <Badge>{one.kind}</Badge>
                <span class="brief">{one.title}</span>
              </button>
            </li>
          ))}
        </ol>
        <Pager of="the queue" paging={{ offset, limit: SHOWN, turnTo: moveTo }} extent={items.length} />
      </div>
      <div aria-live="polite">
        {gone}
        {item && (
          <Decide
            key={item.key}
            item={item}
            note={`${position + 1} of ${items.length}`}
            decisions={decisions}
            hasShortcuts
            onDecided={() => setDecided((soFar) => new Map(soFar).set(item.key, item.digest))}
          />
        )}
      </div>
    </div>
  );
}

/**
 * The item that the address names. The queue moves on by itself only from an item that was decided here. If
 * the item has gone for any other reason, there is no current one until the person chooses.
 */
function useCurrentItem(items: ReviewItem[], decided: ReadonlyMap<string, string>) {
  const [{ route }, { query, hrefWith }] = [useLocation(), useQuery()];
  const lastPosition = useRef(0);
  const within = (wanted: number): number => Math.max(0, Math.min(wanted, items.length - 1));
  const named = query.item || undefined;
  const found = items.findIndex(({ key }) => key === named);
  const position = within(found < 0 ? lastPosition.current : found);
  const goneKey = named && found < 0 && !decided.has(named) ? named : undefined;
  const item = goneKey ? undefined : items[position];
  const choose = (wanted: number): void => route(hrefWith({ item: items[within(wanted)]?.key }), true);
  useLayoutEffect(() => {
    lastPosition.current = position;
    if (!goneKey && item?.key !== named) choose(position);
  });
  return { item, goneKey, position, choose };
}

function Gone({
  itemKey,
  error,
  canMove,
}: {
  itemKey: string;
  error?: ApiError;
  canMove: boolean;
}): JSX.Element {
  return (
    <section class="panel padded stack" aria-label="The current item">
      <h2>This item is no longer in the queue</h2>
      <ErrorNotice error={error && { ...error, next: "Nothing was done." }} />
      <UnusedDraft itemKey={itemKey} />
      {canMove && (
        <p class="note">
          Choose another from the list, or press <kbd>j</kbd>.
        </p>
      )}
    </section>
  );
}
