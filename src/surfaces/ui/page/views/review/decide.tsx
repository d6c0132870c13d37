// The form in which a person accepts or rejects one item.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ApiError } from "../../data/api.ts";
import { type Action, useAction } from "../../data/hooks.ts";
import { type FieldReader, fieldReader } from "../../parts/forms.tsx";
import { ErrorNotice, Warnings } from "../../parts/request-state.tsx";
import { Badge } from "../../parts/text.tsx";
import { DraftOf, discardDraft } from "./drafts.tsx";
import { useKeys } from "./keys.ts";

export interface Decision {
  label: string;
  /** The name of a form field that must be filled in for this decision. */
  needs?: string;
  /** Carries out the decision. Returns undefined if that failed. */
  make(field: FieldReader, run: Action["run"]): Promise<unknown>;
}

export interface ReviewItem {
  /** It stays the same when the item changes. */
  key: string;
  /** It changes with the item. Each decision sends it as `seen`, and is refused if it is out of date. */
  digest: string;
  kind: string;
  title: string;
  /** The item's details, including any form fields that its decisions read. */
  body: ComponentChildren;
  accept: Decision;
  reject?: Decision;
}

export interface Decisions extends Action {
  dismissError(): void;
}

/**
 * Runs decisions, and calls `reload` when one is refused because its subject has changed. It belongs to the
 * owner of the form, so that a refusal is still shown if its item has left the screen by then.
 */
export function useDecisions(reload: () => void): Decisions {
  const { error, ...action } = useAction();
  const [dismissed, setDismissed] = useState<ApiError>();
  useEffect(() => {
    if (error?.code === "changed" || error?.code === "not_found") reload();
    // An error may be a constant, which must be shown again when the next decision fails with it.
    setDismissed(undefined);
  }, [error]);
  return {
    ...action,
    error: error === dismissed ? undefined : error,
    dismissError: () => setDismissed(error),
  };
}

interface DecideProps {
  item: ReviewItem;
  note: ComponentChildren;
  decisions: Decisions;
  /** Whether the keys `a` and `r` decide. */
  hasShortcuts?: boolean;
  onDecided(): void;
}

export function Decide({
  item,
  note,
  decisions: { isBusy, error, run },
  hasShortcuts,
  onDecided,
}: DecideProps): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const [incomplete, setIncomplete] = useState<Decision>();
  const { accept, reject } = item;

  async function decide(decision: Decision | undefined): Promise<void> {
    if (!decision || isBusy) return;
    const field = fieldReader(form.current);
    const isIncomplete = decision.needs !== undefined && !field(decision.needs);
    setIncomplete(isIncomplete ? decision : undefined);
    if (isIncomplete) return form.current?.querySelector<HTMLElement>(`[name=${decision.needs}]`)?.focus();
    if (!(await decision.make(field, run))) return;
    discardDraft(item.key);
    onDecided();
  }
  /** Submitting accepts the item, except that Enter in the field that a rejection needs rejects it. */
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const field = document.activeElement?.getAttribute("name");
    void decide(field && reject?.needs === field ? reject : accept);
  }
  useKeys(hasShortcuts ? { a: () => decide(accept), r: () => decide(reject) } : {});

  return (
    <form ref={form} class="panel padded stack" aria-label="The current item" onSubmit={submit}>
      <div class="row apart">
        <Badge>{item.kind}</Badge>
        <span class="note">{note}</span>
      </div>
      <h2>{item.title}</h2>
      <DraftOf.Provider value={item.key}>{item.body}</DraftOf.Provider>
      {incomplete && (
        <Warnings texts={[`${incomplete.label} needs a ${incomplete.needs}. Type it, and press Enter.`]} />
      )}
      <ErrorNotice error={error} />
      <div class="row end">
        {reject && (
          <button
            type="button"
            aria-keyshortcuts={hasShortcuts ? "r" : undefined}
            aria-disabled={isBusy}
            onClick={() => decide(reject)}
          >
            {reject.label}
          </button>
        )}
        <button
          type="submit"
          class="primary"
          aria-keyshortcuts={hasShortcuts ? "a" : undefined}
          aria-disabled={isBusy}
        >
          {accept.label}
        </button>
      </div>
    </form>
  );
}
