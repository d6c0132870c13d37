import type { JSX } from "preact";
import type { FixView } from "../../../../../fixes/fix-view.ts";
import { describeVoted } from "../../../../../fixes/render/outcomes.ts";
import type { Result } from "../../data/api.ts";
import { type Action, useAction } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { FixBody, OtherVersion } from "../../parts/fix.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Badge } from "../../parts/text.tsx";

export type ShownFix = Result<"show">["failure"]["fixes"][number];

interface FixProps {
  fix: ShownFix;
  onEdit(): void;
  reload(): void;
}

const MADE_FOR = { link: "a linked failure", cause: "another failure with the same cause" };

/** `seen` covers the fix and its revision, so a verdict cannot apply to a state that the person has not seen. */
function judge(
  run: Action["run"],
  verdict: "approve" | "reject",
  { id, version, current }: FixView,
  seen: string,
) {
  return run(verdict, { fix: id, version, seen, yes: true }, ({ fix, changed }) => {
    const said = `The ${current ? "revision" : "fix"} ${changed ? "is" : "was already"}`;
    if (verdict === "reject") return `${said} rejected.`;
    return `${said} approved${fix.state === "failing" ? ", but it keeps failing, so it is not offered" : ""}.`;
  });
}

export function FixCard({ fix, onEdit, reload }: FixProps): JSX.Element {
  // The card holds the error of its revision's buttons too, since a refusal may mean that the revision is gone.
  const { error, run } = useAction();
  const { id, version, revision, found_by: foundBy, earlier_versions: earlier } = fix;
  const vote = (outcome: "success" | "failure") =>
    run("feedback", { fix: id, version, outcome }, describeVoted);
  const button = (label: string, act: () => Promise<unknown>, isDone = false) => (
    <button type="button" class="small" aria-disabled={isDone} onClick={() => isDone || act().then(reload)}>
      {label}
    </button>
  );
  // A new version would offer the rejected change again, so `fix` refuses it.
  const isEditable = !fix.rejected || fix.kind === "note";

  return (
    <article class="fix padded stack tight" aria-label={`Fix ${id}`}>
      <div class="row apart">
        <span class="row">
          <span class="id">{id}</span>
          {fix.global && <Badge tone="info">every project</Badge>}
          {fix.board_only && <Badge tone="warn">changed on this board only</Badge>}
          {foundBy !== "fingerprint" && (
            <span class="note">
              Made for <a href={hrefOf.failure(fix.fingerprint)}>{MADE_FOR[foundBy]}</a>
            </span>
          )}
        </span>
        <span class="row">
          {isEditable && (
            <button type="button" class="small" aria-haspopup="dialog" onClick={onEdit}>
              Edit
            </button>
          )}
          {button("It worked", () => vote("success"))}
          {button("It failed", () => vote("failure"))}
          {button("Reject", () => judge(run, "reject", fix, fix.digest), fix.rejected)}
          {button("Approve", () => judge(run, "approve", fix, fix.digest), fix.approved)}
        </span>
      </div>
      <ErrorNotice error={error} />
      <FixBody fix={fix} />
      {revision && (
        <div class="aside stack tight">
          <div class="row apart">
            <Badge tone="info">revision</Badge>
            <span class="row">
              {button("Reject the revision", () => judge(run, "reject", revision, fix.digest))}
              {button("Approve the revision", () => judge(run, "approve", revision, fix.digest))}
            </span>
          </div>
          <FixBody fix={revision} />
        </div>
      )}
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
