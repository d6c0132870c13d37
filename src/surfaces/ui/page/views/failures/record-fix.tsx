import type { JSX } from "preact";
import { DialogButton, Field } from "../../parts/forms.tsx";

export const FIX_PROMPT = "What fixed it, so that an agent can do the same";

export function RecordFix({ fingerprint, onSaved }: { fingerprint: string; onSaved(): void }): JSX.Element {
  return (
    <DialogButton
      label="Record a fix"
      buttonClass="small"
      title="Record a fix"
      confirm="Save"
      submit={(field, run) => run("fix", { fingerprint, text: field("text") }, () => "The fix is saved.")}
      onDone={onSaved}
    >
      <Field label={FIX_PROMPT}>
        <textarea name="text" rows={5} required />
      </Field>
    </DialogButton>
  );
}
