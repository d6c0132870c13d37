import type { JSX } from "preact";
import { useAction, useRequest } from "../../data/hooks.ts";
import { Field, type FieldReader, onSubmit } from "../../parts/forms.tsx";
import { Panel } from "../../parts/layout.tsx";
import { Matches } from "../../parts/match.tsx";
import { ErrorNotice, Loaded } from "../../parts/request-state.tsx";
import { FIX_PROMPT } from "../failures/record-fix.tsx";
import type { Sample } from "./samples.ts";

/** Shows what `recall` finds for the pasted error, and a form to save a fix if it has none. */
export function RecallResult({
  sample: { output, command },
  isOffline,
}: {
  sample: Sample;
  isOffline: boolean;
}): JSX.Element {
  const request = useRequest("recall", { text: output, command, offline: isOffline });
  return (
    <div class="stack">
      <Loaded request={request}>
        {({ matches, capture, fingerprint, sources }) => (
          <>
            {sources.knowledge === "not_needed" && (
              <p class="note">The board answered by itself, without the knowledge base.</p>
            )}
            {matches.length > 0 && <Matches matches={matches} />}
            {capture && fingerprint && (
              <CaptureOffer
                fingerprint={fingerprint}
                isCertain={sources.knowledge === "ok"}
                onSaved={request.reload}
              />
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

interface OfferProps {
  fingerprint: string;
  /** True if the knowledge base was searched too, and not only the board's copy. */
  isCertain: boolean;
  onSaved(): void;
}

function CaptureOffer({ fingerprint, isCertain, onSaved }: OfferProps): JSX.Element {
  const { isBusy, error, run } = useAction();
  async function save(field: FieldReader): Promise<void> {
    if (await run("fix", { fingerprint, text: field("text") }, () => "The fix is saved.")) onSaved();
  }
  return (
    <Panel title={isCertain ? "This failure has no fix of its own" : "The board has no fix for this failure"}>
      <form class="padded stack" onSubmit={onSubmit(save)}>
        <Field label={FIX_PROMPT}>
          <textarea name="text" rows={3} required />
        </Field>
        <ErrorNotice error={error} />
        <div class="row end">
          <button type="submit" class="primary" aria-disabled={isBusy}>
            Save the fix
          </button>
        </div>
      </form>
    </Panel>
  );
}
