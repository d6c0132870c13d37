import { type ComponentChildren, createContext, type JSX } from "preact";
import {
  type Dispatch,
  type StateUpdater,
  useContext,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "preact/hooks";
import type { ApiError } from "../data/api.ts";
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

interface ChoicesProps {
  name: string;
  choices: readonly string[];
  /** Without it, the person has to choose. */
  chosen?: string;
  labelOf?(choice: string): string;
}

/**
 * A list to choose from. A choice that the person has made stays even if it leaves `choices`, since the browser
 * would otherwise move on to another without a word.
 */
export function Choices({ name, choices, chosen = "", labelOf = String }: ChoicesProps): JSX.Element {
  const [value, setValue] = useState(chosen);
  return (
    <select name={name} required value={value} onInput={({ currentTarget }) => setValue(currentTarget.value)}>
      {(choices.includes(value) ? choices : [value, ...choices]).map((choice) => (
        <option key={choice} value={choice}>
          {choice ? labelOf(choice) : "Choose…"}
        </option>
      ))}
    </select>
  );
}

export interface DialogProps {
  title: string;
  confirm: string;
  /** The other button's label, where "Cancel" could be misread. */
  dismiss?: string;
  isDangerous?: boolean;
  /** If this returns a result, the dialog closes. After an error it stays open, with all that was typed. */
  submit(field: FieldReader, run: Action["run"]): Promise<unknown>;
  onRefused?(error: ApiError): void;
  onDone?(): void;
  children: ComponentChildren;
}

type OpenDialog = DialogProps & { owner: string; onClose(): void };

const DialogContext = createContext<Dispatch<StateUpdater<OpenDialog | undefined>>>(() => {});

/**
 * Draws the open dialog outside the view that opened it. Views redraw as agents work, and a button may go away
 * while its dialog holds what a person has typed.
 */
export function Dialogs({ children }: { children: ComponentChildren }): JSX.Element {
  const [open, setOpen] = useState<OpenDialog>();
  function close(): void {
    setOpen(undefined);
    open?.onClose();
  }
  return (
    <DialogContext.Provider value={setOpen}>
      {children}
      {open && <DialogForm key={open.owner} {...open} onClose={close} />}
    </DialogContext.Provider>
  );
}

/** Opens a dialog. It follows these props while this component lasts, and stays until the person closes it. */
export function Dialog(props: DialogProps & { onClose(): void }): null {
  const [owner, setOpen] = [useId(), useContext(DialogContext)];
  useLayoutEffect(() => setOpen({ ...props, owner }), []);
  useLayoutEffect(() => setOpen((open) => (open?.owner === owner ? { ...props, owner } : open)), [props]);
  return null;
}

export interface DialogButtonProps extends DialogProps {
  label: string;
  buttonClass?: string;
  onOpen?(): void;
}

/** A button that opens a dialog with a form. */
export function DialogButton({ label, buttonClass, onOpen, ...dialog }: DialogButtonProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  function open(): void {
    onOpen?.();
    setOpen(true);
  }
  return (
    <>
      <button type="button" class={buttonClass} aria-haspopup="dialog" onClick={open}>
        {label}
      </button>
      {isOpen && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

function DialogForm(props: OpenDialog): JSX.Element {
  const {
    title,
    confirm,
    dismiss = "Cancel",
    isDangerous,
    submit,
    onRefused,
    onDone,
    onClose,
    children,
  } = props;
  const [id, dialog, { isBusy, error, run }] = [
    useId(),
    useRef<HTMLDialogElement>(null),
    useAction(onRefused),
  ];
  useLayoutEffect(() => dialog.current?.showModal(), []);
  async function finish(field: FieldReader): Promise<void> {
    if (!(await submit(field, run))) return;
    dialog.current?.close();
    onDone?.();
  }
  // A request that has been sent cannot be called back, so the dialog does not offer to.
  const keepOpenIfBusy = (event: Event): void => void (isBusy && event.preventDefault());
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onCancel={keepOpenIfBusy}
      onKeyDown={(event) => event.key === "Escape" && keepOpenIfBusy(event)}
    >
      <form class="stack" onSubmit={onSubmit(finish)}>
        <h2 id={id}>{title}</h2>
        {children}
        <ErrorNotice error={error} />
        <div class="row end">
          <span role="status" class="note">
            {isBusy && "Under way. It can no longer be cancelled."}
          </span>
          <button type="button" aria-disabled={isBusy} onClick={() => isBusy || dialog.current?.close()}>
            {dismiss}
          </button>
          <button type="submit" class={isDangerous ? "danger" : "primary"} aria-disabled={isBusy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
