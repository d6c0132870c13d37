import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../../data/hooks.ts";
import { fieldReader } from "../../parts/forms.tsx";
import { Pager } from "../../parts/paging.tsx";
import { ErrorNotice, Warnings } from "../../parts/request-state.tsx";
import { Badge } from "../../parts/text.tsx";
import type { Decision, ReviewItem } from "./items.tsx";

const SHOWN = 10;

export function Queue({
  items,
  onDecided,
}: {
  items: ReviewItem[];
  onDecided(item: ReviewItem): void;
}): JSX.Element {
  const [wanted, choose] = useState(0);
  const position = Math.min(wanted, items.length - 1);
  const [item, offset] = [items[position], position - (position % SHOWN)];
  useKeys({ j: () => choose(position + 1), k: () => choose(Math.max(0, position - 1)) });
  return (
    <div class="queue">
      <div class="panel">
        <ol class="bare" aria-label="Waiting for you">
          {items.slice(offset, offset + SHOWN).map((one, index) => (
            <li key={one.key}>
              <button type="button" aria-current={one === item} onClick={() => choose(offset + index)}>
                <Badge>{one.kind}</Badge>
                <span class="brief">{one.title}</span>
              </button>
            </li>
          ))}
        </ol>
        <Pager of="the queue" paging={{ offset, limit: SHOWN, turnTo: choose }} extent={items.length} />
      </div>
      <div aria-live="polite">
        {item && (
          <Decide
            key={item.key}
            item={item}
            positionText={`${position + 1} of ${items.length}`}
            onDecided={onDecided}
          />
        )}
      </div>
    </div>
  );
}

function Decide({
  item,
  positionText,
  onDecided,
}: {
  item: ReviewItem;
  positionText: string;
  onDecided(item: ReviewItem): void;
}): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const { isBusy, error, run } = useAction();
  const [incomplete, setIncomplete] = useState<Decision>();
  const { accept, reject } = item;

  async function decide(decision: Decision | undefined): Promise<void> {
    if (!decision || isBusy) return;
    const field = fieldReader(form.current);
    const isIncomplete = decision.needs !== undefined && !field(decision.needs);
    setIncomplete(isIncomplete ? decision : undefined);
    if (isIncomplete) form.current?.querySelector<HTMLElement>(`[name=${decision.needs}]`)?.focus();
    else if (await decision.make(field, run)) onDecided(item);
  }
  /** Submitting accepts the item, except that Enter in the field that a rejection needs rejects it. */
  function submit(event: Event): void {
    event.preventDefault();
    const field = document.activeElement?.getAttribute("name");
    void decide(field && reject?.needs === field ? reject : accept);
  }
  useKeys({ a: () => decide(accept), r: () => decide(reject) });

  return (
    <form ref={form} class="panel padded stack" aria-label="The current item" onSubmit={submit}>
      <div class="row apart">
        <Badge>{item.kind}</Badge>
        <span class="note">{positionText}</span>
      </div>
      <h2>{item.title}</h2>
      {item.body}
      {incomplete && (
        <Warnings texts={[`${incomplete.label} needs a ${incomplete.needs}. Type it, and press Enter.`]} />
      )}
      <ErrorNotice error={error} />
      <div class="row end">
        {reject && (
          <button type="button" aria-keyshortcuts="r" aria-disabled={isBusy} onClick={() => decide(reject)}>
            {reject.label}
          </button>
        )}
        <button type="submit" class="primary" aria-keyshortcuts="a" aria-disabled={isBusy}>
          {accept.label}
        </button>
      </div>
    </form>
  );
}

/**
 * Binds single-key shortcuts. They are off while a field has the focus, which Escape ends, and ignore key
 * repeat.
 */
function useKeys(shortcuts: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const field = document.querySelector<HTMLElement>(":is(input:not([type=checkbox]), select):focus");
      if (event.key === "Escape") field?.blur();
      const act = shortcuts[event.key];
      if (!act || field || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    }
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  });
}
