import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, useAction } from "../data/hooks.ts";
import { Problem } from "./answer.tsx";

/** The text of each field, by its name. */
export type Typed = (name: string) => string;

export function typedIn(form: HTMLFormElement | null | undefined): Typed {
  const data = new FormData(form ?? undefined);
  return (name) => String(data.get(name) ?? "").trim();
}

export function onSubmit(handle: (typed: Typed, form: HTMLFormElement) => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    handle(typedIn(form), form);
  };
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface DialogProps {
  title: string;
  confirm: string;
  isDangerous?: boolean;
  /** The dialog closes once this gives a result. After a refusal it stays, with all that was typed. */
  submit(typed: Typed, run: Action["run"]): Promise<unknown>;
  onDone?(): void;
  children: ComponentChildren;
}

/** A button, and the form that it opens. */
export function DialogButton({
  label,
  look,
  ...dialog
}: DialogProps & { label: string; look?: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

export function Dialog({
  title,
  confirm,
  isDangerous,
  submit,
  onDone,
  children,
  onClose,
}: DialogProps & { onClose(): void }): JSX.Element {
  const [id, dialog, { isBusy, error, run }] = [useId(), useRef<HTMLDialogElement>(null), useAction()];
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  async function finish(typed: Typed): Promise<void> {
    if (!(await submit(typed, run))) return;
    close();
    onDone?.();
  }
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit(finish)}>
        <h2 id={id}>{title}</h2>
        {children}
        <Problem error={error} />
        <div class="row end">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class={isDangerous ? "danger" : "primary"} aria-disabled={isBusy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
