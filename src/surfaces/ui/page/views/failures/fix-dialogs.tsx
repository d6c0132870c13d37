// The dialogs in which a person writes a fix. A view draws them outside its lists, so that a reload which
// moves or drops a row leaves the typed text alone.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FixView } from "../../../../../fixes/fix-view.ts";
import type { Action } from "../../data/hooks.ts";
import { OtherVersion } from "../../parts/fix.tsx";
import { Dialog, Field, type FieldReader } from "../../parts/forms.tsx";
import { Warnings } from "../../parts/request-state.tsx";
import { FIX_PROMPT, useFixSaver } from "./save-fix.ts";

interface DialogProps {
  reload(): void;
  onClose(): void;
}

export function RecordDialog({
  failure: { fingerprint, headline },
  reload,
  onClose,
}: DialogProps & { failure: { fingerprint: string; headline: string } }): JSX.Element {
  const { refusals, save } = useFixSaver();
  return (
    <Dialog
      title="Record a fix"
      confirm="Save"
      submit={(field, run) => save(run, { fingerprint, text: field("text") })}
      onDone={reload}
      onClose={onClose}
    >
      <p class="note brief">{headline}</p>
      <Field label={FIX_PROMPT}>
        <textarea name="text" rows={5} required />
      </Field>
      <Warnings texts={refusals} />
    </Dialog>
  );
}

export function EditDialog({
  fix,
  reload,
  onClose,
}: DialogProps & { fix: FixView & { revision?: FixView } }): JSX.Element {
  const { id, fingerprint, global, approved } = fix;
  const newest = fix.revision ?? fix;
  const [opened] = useState(newest);
  const [wasRefused, setRefused] = useState(false);
  const { refusals, save } = useFixSaver();

  // The first try names the version that the dialog opened with. If that is refused, the dialog shows the
  // newest one, and the next try names that.
  async function submit(field: FieldReader, run: Action["run"]): Promise<boolean> {
    const { version } = wasRefused ? newest : opened;
    if (await save(run, { fingerprint, revise: id, version, global, text: field("text") })) return true;
    setRefused(true);
    reload();
    return false;
  }
  return (
    <Dialog title="Edit as a new version" confirm="Save" submit={submit} onDone={reload} onClose={onClose}>
      <Field label={FIX_PROMPT}>
        <textarea name="text" rows={6} required defaultValue={opened.text} />
      </Field>
      {newest.version !== opened.version && (
        <div class="notice warn">
          <strong>The fix has changed meanwhile. Saving puts your text after this one:</strong>
          <OtherVersion of={newest} />
        </div>
      )}
      <p class="note">
        The new version starts untried and unapproved{global && ", in every project"}.{" "}
        {approved ? "Agents get this one until the new one is approved." : "This one stays in the history."}
      </p>
      <Warnings texts={refusals} />
    </Dialog>
  );
}
