import type { JSX } from "preact";
import { describePreexisting, describeRetries } from "../../../../../fixes/render/phrases.ts";
import type { Result } from "../../data/api.ts";
import { useAction, useRequest } from "../../data/hooks.ts";
import { FailureBadges } from "../../parts/fix-badges.tsx";
import { Field, type FieldReader, onSubmit } from "../../parts/forms.tsx";
import { Panel } from "../../parts/layout.tsx";
import { Matches } from "../../parts/match.tsx";
import { ErrorNotice, Loaded, Warnings } from "../../parts/request-state.tsx";
import { Output, TextWithCode } from "../../parts/text.tsx";
import { FIX_PROMPT, useFixSaver } from "../failures/save-fix.ts";
import type { Sample } from "./samples.ts";

export interface Asked extends Sample {
  /** A sample is made up, so it is not listed under "Asked about". */
  isSample: boolean;
}

interface ResultProps {
  asked: Asked;
  isOffline: boolean;
  draft: string;
  onDraft(text: string): void;
}

/** Shows what an agent would be told of the pasted error, what `recall` finds, and a form to save a fix. */
export function RecallResult({ asked, isOffline, draft, onDraft }: ResultProps): JSX.Element {
  const { output: text, command, isSample } = asked;
  const request = useRequest("recall", {
    text,
    command,
    offline: isOffline,
    notice: true,
    dry_run: isSample,
  });
  const packet = request.value;
  return (
    <div class="stack">
      <Loaded request={request}>
        {(found) => (
          <>
            <Told notice={found.notice} />
            <Found packet={found} />
          </>
        )}
      </Loaded>
      {(packet?.capture || draft !== "") && (
        <FixForm
          title={formTitle(packet)}
          asked={asked}
          draft={draft}
          onDraft={onDraft}
          onSaved={request.reload}
        />
      )}
    </div>
  );
}

function formTitle(packet: Result<"recall"> | undefined): string {
  if (!packet?.capture) return "Your fix";
  return packet.sources.knowledge === "ok"
    ? "This failure has no fix of its own"
    : "The board has no fix for this failure";
}

function Told({ notice }: Pick<Result<"recall">, "notice">): JSX.Element {
  return (
    <Panel title="What an agent would be told" note="Unasked, by a hook in this worktree">
      <div class="padded">
        {notice?.text === null ? (
          <p>
            <TextWithCode text={notice.why_none} />
          </p>
        ) : (
          <Output text={notice?.text ?? ""} />
        )}
      </div>
    </Panel>
  );
}

function Found({
  packet: { matches, sources, preexisting, retries },
}: {
  packet: Result<"recall">;
}): JSX.Element {
  return (
    <section class="stack tight" aria-label="What recall finds">
      <h2>What recall finds</h2>
      <p class="note">
        An agent sees this only if it asks.
        {sources.knowledge === "not_needed" && " The board answered by itself, without the knowledge base."}
      </p>
      {(preexisting || retries) && (
        <p class="row">
          <FailureBadges preexisting={preexisting} flaky={retries !== undefined} />
          {preexisting && describePreexisting()} {retries && describeRetries(retries)}
        </p>
      )}
      {matches.length > 0 ? <Matches matches={matches} /> : <p>No match.</p>}
    </section>
  );
}

interface FormProps extends Omit<ResultProps, "isOffline"> {
  title: string;
  onSaved(): void;
}

function FixForm({ title, asked, draft, onDraft, onSaved }: FormProps): JSX.Element {
  const { isBusy, error, run } = useAction();
  const { refusals, save } = useFixSaver();
  async function submit(field: FieldReader): Promise<void> {
    // `fix` needs the failure on the board. A sample is not there yet, and a paste may have been removed.
    const { fingerprint } =
      (await run("recall", { text: asked.output, command: asked.command, offline: true })) ?? {};
    if (!fingerprint || !(await save(run, { fingerprint, text: field("text") }))) return;
    onDraft("");
    onSaved();
  }
  return (
    <Panel title={title}>
      <form class="padded stack" onSubmit={onSubmit(submit)}>
        <Field label={FIX_PROMPT}>
          <textarea
            name="text"
            rows={3}
            required
            value={draft}
            onInput={({ currentTarget }) => onDraft(currentTarget.value)}
          />
        </Field>
        <Warnings texts={refusals} />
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
