import type { JSX } from "preact";
import { DialogButton, Field } from "../../parts/forms.tsx";

export const FIX_PROMPT = "What fixed it, so that an agent can do the same";

export function RecordFix({ fingerprint, onSaved }: { fingerprint: string; onSaved(): void }): JSX.Element {
  return (
    <DialogButton
      label="Record a fix"
      look="small"
      title="Record a fix"
      confirm="Save"
      submit={(typed, run) => run("fix", { fingerprint, text: typed("text") }, () => "The fix is saved.")}
      onDone={onSaved}
    >
      <Field label={FIX_PROMPT}>
        <textarea name="text" rows={5} required />
      </Field>
    </DialogButton>
  );
}
