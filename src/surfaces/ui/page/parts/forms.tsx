import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, useAction } from "../data/hooks.ts";
import { ErrorNotice } from "./request-state.tsx";

/** Returns the trimmed text of the form's field with this name. */
export type FieldReader = (name: string) => string;

export function fieldReader(form: HTMLFormElement | null | undefined): FieldReader {
  const data = new FormData(form ?? undefined);
  return (name) => String(data.get(name) ?? "").trim();
}

export function onSubmit(
  handle: (field: FieldReader, form: HTMLFormElement) => unknown,
): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    handle(fieldReader(form), form);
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
  /** If this returns a result, the dialog closes. After an error it stays open, with all that was typed. */
  submit(field: FieldReader, run: Action["run"]): Promise<unknown>;
  onDone?(): void;
  children: ComponentChildren;
}

/** A button that opens a dialog with a form. */
export function DialogButton({
  label,
  buttonClass,
  ...dialog
}: DialogProps & { label: string; buttonClass?: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={buttonClass} aria-haspopup="dialog" onClick={() => setOpen(true)}>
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
  async function finish(field: FieldReader): Promise<void> {
    if (!(await submit(field, run))) return;
    close();
    onDone?.();
  }
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit(finish)}>
        <h2 id={id}>{title}</h2>
        {children}
        <ErrorNotice error={error} />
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
