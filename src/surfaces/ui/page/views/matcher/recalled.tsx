import type { JSX } from "preact";
import { useAction, useAnswer } from "../../data/hooks.ts";
import { Loaded, Problem } from "../../parts/answer.tsx";
import { Field, onSubmit, type Typed } from "../../parts/forms.tsx";
import { Panel } from "../../parts/frame.tsx";
import { Matches } from "../../parts/match.tsx";
import { FIX_PROMPT } from "../failures/record-fix.tsx";
import type { Sample } from "./samples.ts";

export function Recalled({
  sample: { output, command },
  isAway,
}: {
  sample: Sample;
  isAway: boolean;
}): JSX.Element {
  const answer = useAnswer("recall", { text: output, command, offline: isAway });
  return (
    <div class="stack">
      <Loaded answer={answer}>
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
                onSaved={answer.reload}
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
  /** The knowledge base was asked too. */
  isCertain: boolean;
  onSaved(): void;
}

function CaptureOffer({ fingerprint, isCertain, onSaved }: OfferProps): JSX.Element {
  const { isBusy, error, run } = useAction();
  async function save(typed: Typed): Promise<void> {
    if (await run("fix", { fingerprint, text: typed("text") }, () => "The fix is saved.")) onSaved();
  }
  return (
    <Panel title={isCertain ? "This failure has no fix of its own" : "The board has no fix for this failure"}>
      <form class="padded stack" onSubmit={onSubmit(save)}>
        <Field label={FIX_PROMPT}>
          <textarea name="text" rows={3} required />
        </Field>
        <Problem error={error} />
        <div class="row end">
          <button type="submit" class="primary" aria-disabled={isBusy}>
            Save the fix
          </button>
        </div>
      </form>
    </Panel>
  );
}
