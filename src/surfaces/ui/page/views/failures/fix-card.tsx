import type { JSX } from "preact";
import type { FixView } from "../../../../../fixes/fix-view.ts";
import type { Result } from "../../data/api.ts";
import { useAction } from "../../data/hooks.ts";
import { FixBody, OtherVersion } from "../../parts/fix.tsx";
import { DialogButton, Field } from "../../parts/forms.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Badge } from "../../parts/text.tsx";
import { FIX_PROMPT } from "./record-fix.tsx";

interface FixProps {
  fix: Result<"show">["failure"]["fixes"][number];
  reload(): void;
}

export function FixCard({ fix, reload }: FixProps): JSX.Element {
  const { error, run } = useAction();
  const { id, version, earlier_versions: earlier } = fix;
  // The version is sent too, so that a verdict cannot apply to a newer text that the person has not seen.
  const judge = (verdict: "approve" | "reject", successText: string) =>
    run(verdict, { fix: id, version, yes: true }, () => successText);
  const vote = (outcome: "success" | "failure") =>
    run("feedback", { fix: id, outcome }, ({ changed }) =>
      changed ? "Your feedback is counted." : "You have already given this feedback.",
    );
  const buttons = [
    { label: "It worked", act: () => vote("success") },
    { label: "It failed", act: () => vote("failure") },
    {
      label: "Reject",
      act: () => judge("reject", "It is rejected, and no longer offered."),
      isDone: fix.rejected,
    },
    { label: "Approve", act: () => judge("approve", "It is approved."), isDone: fix.approved },
  ];

  return (
    <article class="fix padded stack tight" aria-label={`Fix ${id}`}>
      <div class="row apart">
        <span class="row">
          <span class="id">{id}</span>
          {fix.global && <Badge tone="info">every project</Badge>}
        </span>
        <span class="row">
          <Revise fix={fix} reload={reload} />
          {buttons.map(({ label, act, isDone }) => (
            <button
              key={label}
              type="button"
              class="small"
              aria-disabled={isDone}
              onClick={() => isDone || act().then(reload)}
            >
              {label}
            </button>
          ))}
        </span>
      </div>
      <ErrorNotice error={error} />
      <FixBody fix={fix} />
      {fix.revision && <Revision revision={fix.revision} reload={reload} />}
      {earlier.length > 0 && (
        <details>
          <summary>Earlier versions ({earlier.length})</summary>
          {earlier.map((one) => (
            <OtherVersion key={one.version} of={one} />
          ))}
        </details>
      )}
    </article>
  );
}

function Revision({ revision, reload }: { revision: FixView; reload(): void }): JSX.Element {
  const { error, run } = useAction();
  const judge = (verdict: "approve" | "reject", successText: string) =>
    run(verdict, { fix: revision.id, version: revision.version, yes: true }, () => successText).then(reload);
  return (
    <div class="aside stack tight">
      <div class="row apart">
        <Badge tone="info">revision</Badge>
        <span class="row">
          <button type="button" class="small" onClick={() => judge("reject", "The revision is rejected.")}>
            Reject the revision
          </button>
          <button type="button" class="small" onClick={() => judge("approve", "The revision is approved.")}>
            Approve the revision
          </button>
        </span>
      </div>
      <ErrorNotice error={error} />
      <FixBody fix={revision} />
    </div>
  );
}

function Revise({
  fix: { id, fingerprint, global, text, approved, revision },
  reload,
}: FixProps): JSX.Element {
  return (
    <DialogButton
      label="Edit"
      buttonClass="small"
      title="Edit as a new version"
      confirm="Save"
      submit={(field, run) =>
        run("fix", { fingerprint, revise: id, global, text: field("text") }, ({ fix, changed }) =>
          changed ? `Saved as version ${fix.version}.` : "Nothing was changed.",
        )
      }
      onDone={reload}
    >
      <Field label={FIX_PROMPT}>
        <textarea name="text" rows={6} required defaultValue={revision?.text ?? text} />
      </Field>
      <p class="note">
        The new version starts untried and unapproved{global && ", in every project"}.{" "}
        {approved ? "Agents get this one until the new one is approved." : "This one stays in the history."}
      </p>
    </DialogButton>
  );
}
