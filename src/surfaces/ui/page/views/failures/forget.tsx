import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { listed, plural } from "../../../../../core/text/text.ts";
import { call, type Result } from "../../data/api.ts";
import { type Action, useAction } from "../../data/hooks.ts";
import { Dialog } from "../../parts/forms.tsx";
import { ErrorNotice, Warnings } from "../../parts/request-state.tsx";

/**
 * The button that erases a failure. It first loads a preview of what would go, and only then asks to confirm.
 */
export function Forget({ fingerprint }: { fingerprint: string }): JSX.Element {
  const [preview, setPreview] = useState<Result<"forget">>();
  const { error, run } = useAction();
  const { route } = useLocation();

  /** If more has come since the preview, nothing is erased, and the dialog gets a new preview to confirm. */
  async function erase(confirmed: Action["run"], { digest }: Result<"forget">): Promise<unknown> {
    const gone = await confirmed(
      "forget",
      { fingerprint, seen: digest, yes: true },
      (all) => `Erased ${extentOf(all)}.`,
    );
    if (gone) return gone;
    const { value: fresh } = await call("forget", { fingerprint });
    setPreview((open) => open && (fresh ?? open));
    return undefined;
  }
  return (
    <>
      <ErrorNotice error={error} />
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={() => run("forget", { fingerprint }).then(setPreview)}
      >
        Forget…
      </button>
      {preview && (
        <Dialog
          title="Forget this failure?"
          confirm="Forget for good"
          isDangerous
          submit={(_, confirmed) => erase(confirmed, preview)}
          onDone={() => route("/failures")}
          onClose={() => setPreview(undefined)}
        >
          <p>
            This erases <b>{extentOf(preview)}</b>, on every machine, and any occurrence until you confirm. It
            cannot be undone.
          </p>
          <ul>
            {preview.examples.map((example) => (
              <li key={example.fingerprint}>{example.headline}</li>
            ))}
          </ul>
          <Warnings texts={preview.warnings} />
        </Dialog>
      )}
    </>
  );
}

function extentOf({ failures, occurrences, fixes, cases }: Result<"forget">): string {
  const counts = [
    plural(failures, "failure"),
    plural(occurrences, "occurrence"),
    plural(fixes, "fix", "fixes"),
  ];
  return listed(cases > 0 ? [...counts, plural(cases, "case")] : counts);
}
